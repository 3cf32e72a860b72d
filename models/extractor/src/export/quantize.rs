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
