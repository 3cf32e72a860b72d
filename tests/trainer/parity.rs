//! libtorch and ONNX Runtime must give the same scores for the same model and input.

use eventlens_extractor::Precision;
use eventlens_network::files::{Array, Shape, Weights};
use eventlens_network::input::Vocabulary;
use eventlens_train::data::{Batch, Dataset, stretches};
use eventlens_train::recipe::Recipe;
use eventlens_train::torch::{Hardware, Network, Parameters};
use tch::Tensor;

use crate::workshop::{NEW_MODEL, TRIGGER_LAYER, Workshop, log};

/// The largest difference. libtorch's array may be padded beyond the other.
fn difference(torch: &Array, onnx: &Array) -> f32 {
    assert!(!onnx.values.is_empty() && onnx.values.iter().all(|value| value.is_finite()));
    let pairs = torch.rows().zip(onnx.rows()).flat_map(|(torch, onnx)| torch.iter().zip(onnx));
    pairs.map(|(torch, onnx)| (torch - onnx).abs()).fold(0.0, f32::max)
}

fn mean(states: &Array) -> Vec<f32> {
    let states = Tensor::from_slice(&states.values).view([-1, states.columns() as i64]);
    states.mean_dim(0, false, None).try_into().unwrap()
}

#[test]
fn an_export_gives_the_trainers_scores() {
    let workshop = Workshop::new();
    log(
        workshop.recipe(
            "model",
            &format!("{NEW_MODEL}\n{TRIGGER_LAYER}"),
            "epochs = 2, learning_rate = 4e-3",
        ),
        true,
    );
    let (recipe, model) =
        (Recipe::read(&workshop.path("model.toml"), None).unwrap(), workshop.model("model"));
    let (files, design) = (model.manifest.base.fetch().unwrap(), model.manifest.design);
    let (shape, vocabulary) =
        (Shape::read(&files.config).unwrap(), Vocabulary::read(&files.tokenizer).unwrap());
    let hardware = Hardware::PLAIN;
    let weights = Weights::open(&files.weights, Some(&model.weights)).unwrap();
    let parameters = Parameters::new(&weights, &shape, design, &recipe.settings, hardware).unwrap();

    let dev = Dataset::load_all(&recipe, &recipe.dev, &vocabulary).unwrap().remove(0);
    let batch = Batch::new(&dev, &stretches(&dev, design, 100), design.asking, &vocabulary, None).unwrap();
    let scores = Network::new(parameters, shape, design, hardware).run(&batch, 0.0);

    for (precision, tolerance) in [(Precision::Float, 0.002), (Precision::Int8, 0.3)] {
        let extractor = workshop.extractor("model", precision);
        let runtime = extractor.runtime();
        let states = Vec::from_iter(batch.sequences.iter().map(|pieces| runtime.read(pieces).unwrap()));
        let means = Vec::from_iter(batch.types.iter().map(|&(_, sequence)| mean(&states[sequence])));
        let descriptions = Array { shape: vec![means.len(), means[0].len()], values: means.concat() };
        let mut differences = Vec::new();
        for (torch, searched) in scores.of_passages(&batch).iter().zip(&batch.searched) {
            let words = runtime.read_words(&searched.passage, &states[searched.sequence]).unwrap();
            let onnx = runtime.find_triggers(&words, &descriptions).unwrap();
            differences.extend([
                difference(&torch.types, &onnx.types),
                difference(&torch.continues, &onnx.continues),
                difference(&torch.modalities, &onnx.modalities),
            ]);
        }
        for (torch, asked) in scores.of_windows().iter().zip(&batch.asked) {
            let rows = asked.sources.iter().map(|&(sequence, piece)| states[sequence].row(piece));
            let onnx = runtime.answer(&asked.window, &Vec::from_iter(rows).concat()).unwrap();
            differences.extend([
                difference(&torch.starts, &onnx.starts),
                difference(&torch.ends, &onnx.ends),
                difference(&torch.pairs, &onnx.pairs),
                difference(&torch.lengths, &onnx.lengths),
            ]);
        }
        assert!(differences.len() > 100);
        let largest = differences.into_iter().fold(0.0, f32::max);
        assert!(largest < tolerance, "{precision:?} differs by {largest}");
    }
}
