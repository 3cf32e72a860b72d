//! Adam over one vector. tch's own optimisers cannot save their state.

use tch::Tensor;

use super::Parameters;

const DECAYS: [f64; 2] = [0.9, 0.99];
const EPSILON: f64 = 1e-8;
const LARGEST_GRADIENT: f64 = 1.0;

pub struct Adam {
    pub mean: Tensor,
    pub variance: Tensor,
}

impl Adam {
    pub fn new(parameters: &Parameters) -> Self {
        Self { mean: parameters.values.zeros_like(), variance: parameters.values.zeros_like() }
    }

    /// Takes the run's step number `step`, counted from 1, at `pace` times the learning rates.
    pub fn step(&mut self, parameters: &mut Parameters, loss: &Tensor, step: usize, pace: f64) {
        let gradient = Tensor::run_backward(&[loss], &[&parameters.values], false, false).remove(0);
        let _guard = tch::no_grad_guard();
        let gradient = &gradient / (gradient.norm() / LARGEST_GRADIENT).clamp_min(1.0);
        let _ = self.mean.lerp_(&gradient, 1.0 - DECAYS[0]);
        let _ = self.variance.lerp_(&gradient.square(), 1.0 - DECAYS[1]);
        let [mean_bias, variance_bias] = DECAYS.map(|decay| 1.0 - decay.powf(step as f64));
        let direction = &self.mean / ((&self.variance / variance_bias).sqrt() + EPSILON);
        parameters.values -= direction * &parameters.learning_rates * (pace / mean_bias);
    }
}
