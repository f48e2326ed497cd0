//! Lists of numbers in buffers.

use serde_json::Value;

use super::asset::Asset;
use super::json::{Fields, Place};
use crate::Error;

/// The type of one number, with glTF's code for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    fn of(object: &Value) -> Result<Self, Error> {
        let code = object.required_whole("componentType")?;
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let found = all.into_iter().find(|&component| component as usize == code);
        found.ok_or_else(|| Error::invalid(format_args!("{code} is not a component type")))
    }

    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The stored number that stands for 1 when normalised.
    fn unit(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    /// `f64` holds every component exactly.
    #[inline]
    fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

/// Returns glTF's name for an element of 1, 2, 3, 4 or 16 numbers.
pub(super) fn type_name(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}

/// Elements that are known to lie within their view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    width: usize,
    component: Component,
}

impl<'a> Elements<'a> {
    fn new(asset: &'a Asset, owner: &Value, count: usize, width: usize, component: Component) -> Result<Self, Error> {
        let (view, stride) = asset.view(owner.required_whole("bufferView")?)?;
        let size = width * component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(Error::invalid(format_args!("a stride of {stride} bytes is less than an element's {size}")));
        }
        let start = owner.whole("byteOffset")?.unwrap_or(0);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let end = start.saturating_add(length);
        let bytes = view.get(start..end).ok_or_else(|| {
            Error::invalid(format_args!(
                "the accessor is out of bounds: its {count} elements end at byte {end}, but its buffer view has {}",
                view.len()
            ))
        })?;
        Ok(Self { bytes, stride, count, width, component })
    }

    fn element(&self, index: usize) -> impl Iterator<Item = f64> {
        let size = self.component.size();
        self.bytes[index * self.stride..][..self.width * size].chunks(size).map(|bytes| self.component.decode(bytes))
    }
}

/// The elements of an accessor as a decoder gave them, one after another.
#[cfg_attr(not(feature = "draco"), allow(dead_code))]
pub(super) struct Decoded {
    pub(super) bytes: Vec<u8>,
    pub(super) width: usize,
    pub(super) component: Component,
}

/// An accessor whose ranges have been checked.
///
/// One without a view can claim any count, so callers hold [`count`](Self::count) against a limit before reading.
pub(super) struct Accessor<'a> {
    place: Place,
    count: usize,
    width: usize,
    /// What integers are divided by, if they are normalised.
    unit: Option<f64>,
    dense: Option<Elements<'a>>,
    /// Indices, and the elements that go there.
    sparse: Option<[Elements<'a>; 2]>,
}

impl<'a> Accessor<'a> {
    /// Checks an accessor whose elements must have `width` numbers.
    pub(super) fn new(asset: &'a Asset, index: usize, width: usize) -> Result<Self, Error> {
        let place = Place("accessors", index);
        let accessor = asset.json.item(place)?;
        let check = || {
            let (found, expected) = (accessor.text("type"), type_name(width));
            if !found.eq_ignore_ascii_case(expected) {
                return Err(Error::invalid(format_args!("the type is {found:?}, where {expected} is needed")));
            }
            let (count, component) = (accessor.required_whole("count")?, Component::of(accessor)?);
            let dense = accessor.field("bufferView").map(|_| Elements::new(asset, accessor, count, width, component));
            let sparse = accessor.field("sparse").map(|sparse| {
                let (changed, indices) = (sparse.required_whole("count")?, &sparse["indices"]);
                if changed > count {
                    return Err(Error::invalid(format_args!("there are {changed} sparse values for {count} elements")));
                }
                let indices = Elements::new(asset, indices, changed, 1, Component::of(indices)?)?;
                Ok([indices, Elements::new(asset, &sparse["values"], changed, width, component)?])
            });
            let unit = (accessor["normalized"] == true && component != Component::F32).then(|| component.unit());
            Ok(Self { place, count, width, unit, dense: dense.transpose()?, sparse: sparse.transpose()? })
        };
        check().map_err(|error| error.at(place))
    }

    /// Takes the elements from a decoder, which knows their number better than the accessor does.
    pub(super) fn decoded(asset: &Asset, index: usize, width: usize, list: &'a Decoded) -> Result<Self, Error> {
        let (place, component) = (Place("accessors", index), list.component);
        if list.width != width {
            return Err(Error::invalid(format_args!("the compressed data is not {}", type_name(width))).at(place));
        }
        let unit =
            (asset.json.item(place)?["normalized"] == true && component != Component::F32).then(|| component.unit());
        let stride = width * component.size();
        let count = list.bytes.len() / stride;
        let dense = Some(Elements { bytes: &list.bytes, stride, count, width, component });
        Ok(Self { place, count, width, unit, dense, sparse: None })
    }

    /// Returns the index and the numbers of each element that is given, if all others are zero.
    pub(super) fn sparse_elements(&self) -> Option<impl Iterator<Item = (f64, impl Iterator<Item = f32>)>> {
        let convert = |number: f64| self.unit.map_or(number, |unit| (number / unit).max(-1.0)) as f32;
        self.dense.is_none().then(move || {
            self.sparse.iter().flat_map(move |[indices, values]| {
                let element = move |at| indices.element(at).map(move |index| (index, values.element(at).map(convert)));
                (0..indices.count).flat_map(element)
            })
        })
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn floats(&self) -> Result<Vec<f32>, Error> {
        match self.unit {
            Some(unit) => self.read(|number| (number / unit).max(-1.0) as f32),
            None => self.read(|number| number as f32),
        }
    }

    /// A number that cannot be an index becomes one that is out of range.
    pub(super) fn indices(&self) -> Result<Vec<u32>, Error> {
        self.read(|number| if number >= 0.0 { number as u32 } else { u32::MAX })
    }

    fn read<T: Clone + Default>(&self, convert: impl Fn(f64) -> T) -> Result<Vec<T>, Error> {
        let mut numbers = vec![T::default(); self.count * self.width];
        let mut set = |index: usize, elements: &Elements, from: usize| {
            let slots = numbers[index * self.width..].iter_mut();
            for (slot, number) in slots.zip(elements.element(from)) {
                *slot = convert(number);
            }
        };
        if let Some(dense) = &self.dense {
            for index in 0..self.count {
                set(index, dense, index);
            }
        }
        if let Some([indices, values]) = &self.sparse {
            for (from, index) in (0..indices.count).flat_map(|from| indices.element(from)).enumerate() {
                if !(0.0..self.count as f64).contains(&index) {
                    let cause = format!("the sparse index {index} is outside the {} elements", self.count);
                    return Err(Error::invalid(cause).at(self.place));
                }
                set(index as usize, values, from);
            }
        }
        Ok(numbers)
    }
}
