use bunraku_anim::{Bone, Channel, Interpolation, Key, KeyChain, Mesh, Model, Morph, Motion, Skeleton};
use bunraku_math::Transform;
use bunraku_math::glam::{Mat4, Vec3};
use bunraku_preview::{Camera, Film, FilmOptions, Gif, Picture, Stage, puppet};

fn small() -> FilmOptions {
    let mut options = FilmOptions::default();
    options.size = 48;
    options
}

fn render(stage: &Stage, camera: Camera) -> Picture {
    let mut picture = Picture::new(48, 48, [0; 3]).unwrap();
    stage.render(&camera, &mut picture);
    picture
}

fn from_front() -> Camera {
    Camera::new(Vec3::Z * 5.0, Vec3::ZERO)
}

/// The ground and the sky are a light, bluish grey.
fn is_figure([red, _, blue]: [u8; 3]) -> bool {
    red < 120 || red > blue
}

fn is_red([red, green, _]: [u8; 3]) -> bool {
    red > 100 && green < 20
}

/// Returns the rows of a 48-pixel cell of a sheet in which the figure shows.
fn figure_rows(sheet: &Picture, cell: u32) -> Vec<u32> {
    let shows = |x: u32, y: u32| is_figure(sheet.pixel(cell % 4 * 48 + x, cell / 4 * 48 + y).unwrap());
    (0..48).filter(|&y| (0..48).any(|x| shows(x, y))).collect()
}

fn delays(gif: &[u8]) -> Vec<u16> {
    let mut decoder = gif::Decoder::new(gif).unwrap();
    std::iter::from_fn(|| Some(decoder.read_next_frame().unwrap()?.delay)).collect()
}

#[test]
fn the_nearer_solid_hides_the_farther_in_either_order() {
    let balls = [(Vec3::Z, [255, 0, 0]), (Vec3::NEG_Z, [0, 255, 0])];
    for order in [[0, 1], [1, 0]] {
        let mut stage = Stage::new();
        order.iter().for_each(|&ball| stage.add_ball(balls[ball].0, 0.5, balls[ball].1));
        assert!(is_red(render(&stage, from_front()).pixel(24, 24).unwrap()));
    }
}

#[test]
fn x_is_to_the_right_and_y_is_up() {
    let mut stage = Stage::new();
    stage.add_ball(Vec3::new(0.7, 0.7, 0.0), 0.3, [255, 0, 0]);
    assert!(is_red(render(&stage, from_front()).pixel(36, 12).unwrap()));
}

#[test]
fn a_hill_hides_what_lies_behind_it_even_when_it_passes_the_camera() {
    let mut stage = Stage::new();
    stage.add_ball(Vec3::ZERO, 0.5, [255, 0, 0]);
    for (peak, shows) in [(0.0, true), (3.0, false)] {
        stage.set_terrain(Vec3::ZERO, 20.0, |_, z| peak / (1.0 + (z - 2.0) * (z - 2.0)) - 1.0);
        assert_eq!(is_red(render(&stage, from_front()).pixel(24, 24).unwrap()), shows);
    }
}

#[test]
fn a_solid_casts_a_shadow_on_the_floor() {
    let mut stage = Stage::new();
    stage.set_floor(0.0);
    let brightness =
        |stage: &Stage| render(stage, Camera::orbit(Vec3::ZERO, 3.0, 90.0, 20.0)).pixel(24, 24).unwrap()[0];
    let lit = brightness(&stage);
    stage.add_ball(Vec3::new(0.28, 0.8, 0.53) * 3.0, 0.5, [255; 3]);
    assert!(brightness(&stage) < lit - 20);
}

#[test]
fn a_rigid_mesh_follows_its_bone_and_its_morph() {
    let skeleton =
        Skeleton::with_channels([Bone::new("", None, Transform::IDENTITY)], [Channel::new("", 0.0)]).unwrap();
    let mut mesh = Mesh::new(0, [Vec3::new(-0.4, -0.4, 0.0), Vec3::new(0.4, -0.4, 0.0), Vec3::Y * 0.4], [[0, 1, 2]]);
    mesh.color = [1.0, 0.0, 0.0, 1.0];
    mesh.morphs.push(Morph::new(0, [Vec3::Y * 0.7; 3]));
    let mut model = Model::new(skeleton);
    model.add_mesh(mesh).unwrap();

    let mut stage = Stage::new();
    stage.add_model(&model, Mat4::IDENTITY, &[Mat4::from_translation(Vec3::X * 0.7)], &[1.0]).unwrap();
    assert!(is_red(render(&stage, from_front()).pixel(36, 12).unwrap()));
    assert!(stage.add_model(&model, Mat4::IDENTITY, &[], &[1.0]).is_err());
}

#[test]
fn the_camera_keeps_a_travelling_figure_large_and_whole() {
    let puppet = puppet();
    for bones in [false, true] {
        let mut options = small();
        options.bones = bones;
        let sheet = Film::new(&puppet, puppet.motion_named("run").ok(), &options).unwrap().to_sheet().unwrap();
        for rows in (0..12).map(|cell| figure_rows(&sheet, cell)) {
            let (top, bottom) = (rows[0], rows[rows.len() - 1]);
            assert!(top > 0 && bottom < 47 && bottom - top > 24, "rows {top} to {bottom}");
        }
    }
}

#[test]
fn any_axis_can_be_drawn_upwards() {
    let rod = |axis: Vec3| {
        let bones =
            [Bone::new("", None, Transform::IDENTITY), Bone::new("", Some(0), Transform::from_translation(axis))];
        let (model, mut options) = (Model::new(Skeleton::new(bones).unwrap()), small());
        options.up = axis;
        figure_rows(&Film::new(&model, None, &options).unwrap().to_sheet().unwrap(), 0).len()
    };
    assert!(rod(Vec3::Y) > 20 && rod(Vec3::Z) == rod(Vec3::Y));
}

#[test]
fn a_gif_lasts_as_long_as_its_motion() {
    let (puppet, mut options) = (puppet(), small());
    options.frames_per_second = 30.0;
    let gif = Film::new(&puppet, puppet.motion_named("run").ok(), &options).unwrap().to_gif(|_| {}).unwrap();
    assert_eq!((delays(&gif).len(), delays(&gif).iter().sum()), (21, 70));
}

#[test]
fn odd_models_are_filmed_with_bounded_work() {
    let root = Bone::new("", None, Transform::from_scale(Vec3::splat(1e30)));
    let far = |parent| Bone::new("", Some(parent), Transform { translation: Vec3::splat(1e30), ..root.rest });
    for bones in [vec![], vec![root.clone()], vec![root.clone(), far(0), far(1)]] {
        let model = Model::new(Skeleton::new(bones).unwrap());
        let mut motion = Motion::new("", model.skeleton(), 1e9).unwrap();
        if let Ok(chains) = motion.bone_mut(0) {
            let keys = [Key::new(0.0, Vec3::ZERO), Key::new(1e9, Vec3::MAX)];
            chains.translation = KeyChain::from_keys(Interpolation::Linear, keys).unwrap();
        }
        let film = Film::new(&model, Some(&motion), &small()).unwrap();
        assert!(film.frame_count() == 300 && film.speed_up() > 1e7);
        assert_eq!(film.to_sheet().unwrap().width(), 4 * 48);
        assert_eq!(delays(&Film::new(&model, None, &small()).unwrap().to_gif(|_| {}).unwrap()).len(), 1);
    }
}

#[test]
fn a_heavy_model_gets_fewer_frames() {
    let mut model = Model::new(Skeleton::new([Bone::new("", None, Transform::IDENTITY)]).unwrap());
    model.add_mesh(Mesh::new(0, [Vec3::ZERO], vec![[0; 3]; 390_000])).unwrap();
    let motion = Motion::new("", model.skeleton(), 4.0).unwrap();
    let film = Film::new(&model, Some(&motion), &small()).unwrap();
    assert_eq!((film.frame_count(), film.speed_up()), (51, 1.0));
}

#[test]
fn a_colour_that_first_shows_in_a_later_frame_is_kept() {
    let colors = [[200, 200, 200], [200, 200, 200], [255, 0, 0]];
    let mut gif = Gif::new(25.0).unwrap();
    colors.iter().for_each(|&color| gif.add(&Picture::new(4, 4, color).unwrap()).unwrap());
    let (bytes, mut options) = (gif.finish().unwrap(), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    for color in colors {
        assert_eq!(decoder.read_next_frame().unwrap().unwrap().buffer[..3], color);
    }
}

#[test]
fn a_mesh_repeated_past_the_limit_is_refused() {
    let mut model = Model::new(Skeleton::new([Bone::new("", None, Transform::IDENTITY)]).unwrap());
    let mesh = Mesh::new(0, [Vec3::ZERO], vec![[0; 3]; 100_000]);
    (0..101).for_each(|_| model.add_mesh(mesh.clone()).unwrap());
    assert!(Film::new(&model, None, &small()).is_err());
}

#[test]
fn what_is_not_finite_is_not_drawn() {
    let mut stage = Stage::new();
    stage.set_floor(-1.0);
    let empty = render(&stage, from_front());
    stage.add_rod(Vec3::NAN, Vec3::INFINITY, 1.0, [255, 0, 0]);
    assert_eq!(render(&stage, from_front()), empty);
    assert!(!is_figure(render(&stage, Camera::new(Vec3::NAN, Vec3::ZERO)).pixel(24, 24).unwrap()));
}

#[test]
fn sizes_and_rates_out_of_range_are_refused() {
    assert!(Picture::new(0, 1, [0; 3]).is_err() && Picture::new(1, u32::MAX, [0; 3]).is_err());
    assert!(Gif::new(f32::NAN).is_err() && Gif::new(60.0).is_err() && Gif::new(25.0).unwrap().finish().is_err());
    let mut gif = Gif::new(25.0).unwrap();
    gif.add(&Picture::new(2, 2, [0; 3]).unwrap()).unwrap();
    assert!(gif.add(&Picture::new(3, 2, [0; 3]).unwrap()).is_err());
}
