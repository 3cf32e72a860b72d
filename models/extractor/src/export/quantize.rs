//! Weights as 8-bit integers.

use eventlens_network::files::Array;

/// Without VNNI, an x86 processor adds pairs of 8-bit products in 16 bits, which overflows unless the
/// weights keep to 7 bits.
pub fn largest_weight() -> i8 {
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("avx512vnni")
        && (!is_x86_feature_detected!("avxvnni") || is_x86_feature_detected!("avx512f"))
    {
        return 64;
    }
    i8::MAX
}

/// Moves part of each input's size into its weights, so that both round well (the method of
/// SmoothQuant). Returns the factors for the inputs that leave the product as it was.
pub fn balance(weight: &mut Array, input_peaks: &[f32]) -> Vec<f32> {
    const INPUT_SHARE: f32 = 0.65;
    const LEAST: f32 = 0.01;
    let mut weight_peaks = vec![LEAST; weight.columns()];
    for row in weight.rows() {
        weight_peaks.iter_mut().zip(row).for_each(|(peak, value)| *peak = value.abs().max(*peak));
    }
    let factor =
        |(weight, input): (&f32, &f32)| weight.powf(1.0 - INPUT_SHARE) / input.max(LEAST).powf(INPUT_SHARE);
    let factors: Vec<_> = weight_peaks.iter().zip(input_peaks).map(factor).collect();
    weight.values.iter_mut().zip(factors.iter().cycle()).for_each(|(value, factor)| *value /= factor);
    factors
}

/// Each row of a matrix as integers, and the scale that gives the row back.
pub fn by_row(matrix: &Array) -> (Vec<i8>, Vec<f32>) {
    let largest = f32::from(largest_weight());
    let scale =
        |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most)) / largest;
    let scales: Vec<_> = matrix.rows().map(scale).collect();
    let rows = matrix.rows().zip(&scales);
    (
        rows.flat_map(|(row, scale)| row.iter().map(move |value| (value / scale).round() as i8)).collect(),
        scales,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn balancing_narrows_the_inputs_and_keeps_the_product() {
        let (input, mut weight) = ([30.0, 1.0], Array { shape: vec![1, 2], values: vec![0.1, -0.5] });
        let factors = balance(&mut weight, &input);
        let balanced = [input[0] * factors[0], input[1] * factors[1]];
        assert!(balanced[0] / balanced[1] < 2.0);
        assert!((balanced[0] * weight.values[0] + balanced[1] * weight.values[1] - 2.5).abs() < 1e-5);
    }
}
