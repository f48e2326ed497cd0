//! What the features `approx` and `serde` add.

use approx::abs_diff_eq;
use bunraku_layout::Param;
use serde_json::json;

#[test]
fn every_number_of_a_param_is_saved_and_compared() {
    let saved = |[x, y, rotation, width, height, red, green, blue, alpha]: [f32; 9]| {
        let color = json!({"red": red, "green": green, "blue": blue, "alpha": alpha});
        json!({"translation": [x, y], "rotation_degrees": rotation, "scale": [width, height], "color": color})
    };
    let numbers = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
    assert_eq!(serde_json::to_value(Param::IDENTITY).unwrap(), saved(numbers));
    for changed in 0..numbers.len() {
        let mut numbers = numbers;
        numbers[changed] -= 0.25;
        let param: Param = serde_json::from_value(saved(numbers)).unwrap();
        assert!(
            abs_diff_eq!(param, Param::IDENTITY, epsilon = 0.3) && !abs_diff_eq!(param, Param::IDENTITY, epsilon = 0.2)
        );
    }
}
