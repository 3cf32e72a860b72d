//! Records the network's operations as an ONNX graph, in ONNX Runtime's own fused operators.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use eventlens_network::files::{Array, Shape, Weights, cache};
use eventlens_network::layers::{Ops, is_encoder, projections};
use eventlens_network::{Error, Result};
use half::f16;
use prost::Message;

use super::proto::{self, Attribute, Element, Node, OperatorSet, Tensor, ValueInfo};
use super::{Precision, quantize};

const MICROSOFT: &str = "com.microsoft";

/// Tensors start on a page, so that ONNX Runtime can map them and reads only the rows that it needs.
const ALIGNMENT: u64 = 4096;

/// A graph's values go by name. Ids and rows are vectors, and the rest have a batch of one.
pub struct Graph<'a> {
    path: PathBuf,
    data: File,
    graph: proto::Graph,
    weights: &'a Weights<'a>,
    shape: &'a Shape,
    precision: Precision,
    /// The first thing that went wrong, which `finish` reports.
    failure: Option<Error>,
}

impl<'a> Graph<'a> {
    pub fn new(path: PathBuf, weights: &'a Weights, shape: &'a Shape, precision: Precision) -> Result<Self> {
        let data = File::create(path.with_extension("data")).map_err(Error::at(&path))?;
        let graph = proto::Graph { name: "eventlens".into(), ..Default::default() };
        Ok(Self { path, data, graph, weights, shape, precision, failure: None })
    }

    pub fn inputs<const N: usize>(&mut self, elements: [Element; N]) -> [String; N] {
        elements.map(|element| {
            let name = format!("input{}", self.graph.inputs.len());
            self.graph.inputs.push(ValueInfo::new(&name, element));
            name
        })
    }

    pub fn finish<const N: usize>(mut self, outputs: [String; N]) -> Result<()> {
        self.failure.map_or(Ok(()), Err)?;
        self.data.sync_all().map_err(Error::at(&self.path))?;
        self.graph.outputs.extend(outputs.map(|name| ValueInfo::new(&name, Element::Float)));
        let sets = [("", 17), (MICROSOFT, 1)]
            .map(|(domain, version)| OperatorSet { domain: domain.into(), version });
        let model = proto::Model { ir_version: 8, graph: Some(self.graph), operator_sets: sets.into() };
        cache::write_whole(&self.path, &model.encode_to_vec())
    }

    fn node(&mut self, domain: &str, operator: &str, inputs: &[&str], attributes: Vec<Attribute>) -> String {
        let [output] = self.node_with_outputs(domain, operator, inputs, attributes);
        output
    }

    fn node_with_outputs<const N: usize>(
        &mut self,
        domain: &str,
        operator: &str,
        inputs: &[&str],
        attributes: Vec<Attribute>,
    ) -> [String; N] {
        let outputs = std::array::from_fn(|index| format!("value{}.{index}", self.graph.nodes.len()));
        self.graph.nodes.push(Node {
            inputs: inputs.iter().map(|&name| name.into()).collect(),
            outputs: outputs.to_vec(),
            operator: operator.into(),
            attributes,
            domain: domain.into(),
        });
        outputs
    }

    fn constant(&mut self, element: Element, shape: &[usize], bytes: &[u8]) -> String {
        let name = format!("constant{}", self.graph.initializers.len());
        let path = self.path.with_extension("data");
        let written = self.data.stream_position().and_then(|end| {
            let offset = self.data.seek(SeekFrom::Start(end.next_multiple_of(ALIGNMENT)))?;
            self.data.write_all(bytes).map(|()| offset)
        });
        let offset = self.or_fail(written.map_err(Error::at(&path)), 0);
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        self.graph.initializers.push(Tensor::external(&name, element, shape, &file, offset, bytes.len()));
        name
    }

    fn floats(&mut self, shape: &[usize], values: &[f32]) -> String {
        self.constant(Element::Float, shape, bytemuck::cast_slice(values))
    }

    fn array(&mut self, name: &str, part: &str) -> Array {
        let array = self.weights.merged(&format!("{name}.{part}"));
        self.or_fail(array, Array::default())
    }

    fn vector(&mut self, name: &str, part: &str) -> String {
        let array = self.array(name, part);
        self.floats(&array.shape, &array.values)
    }

    /// The outputs of some layers side by side, so that their one input is rounded once.
    fn linears(&mut self, names: &[&str], input: &str) -> String {
        let [weight, bias] = ["weight", "bias"].map(|part| {
            let arrays = names.iter().map(|name| self.array(name, part));
            arrays.reduce(Array::above).unwrap_or_default()
        });
        let bias = self.floats(&bias.shape, &bias.values);
        if self.precision == Precision::Int8 && is_encoder(names[0]) {
            return if weight.columns() == self.shape.width {
                self.int8_balanced(names[0], input, weight, &bias)
            } else {
                self.int8_by_piece(input, &weight, &bias)
            };
        }
        let shape = [weight.columns(), weight.rows().len()];
        let weight = self.floats(&shape, &transpose(&weight.values, shape[0]));
        let product = self.node("", "MatMul", &[input, &weight], vec![]);
        self.add(&product, &bias)
    }

    /// The runtime rounds all of `input` on one scale, so its largest value sets the error of the rest.
    fn int8_product(&mut self, input: &str, weight: &Array, bias: &str) -> String {
        let (shape, (integers, scales)) = ([weight.columns(), weight.rows().len()], quantize::by_row(weight));
        let integers =
            self.constant(Element::Int8, &shape, bytemuck::cast_slice(&transpose(&integers, shape[0])));
        let scales = self.floats(&[scales.len()], &scales);
        self.node(MICROSOFT, "DynamicQuantizeMatMul", &[input, &integers, &scales, "", bias], vec![])
    }

    /// For states, a few of whose columns are always ten times the others.
    fn int8_balanced(&mut self, name: &str, input: &str, mut weight: Array, bias: &str) -> String {
        let peaks = self.weights.stored(&Weights::peaks_name(name));
        let peaks = self.or_fail(peaks, Array::default());
        let factors = quantize::balance(&mut weight, &peaks.values);
        let factors = self.floats(&[factors.len()], &factors);
        let input = self.node("", "Mul", &[input, &factors], vec![]);
        self.int8_product(&input, &weight, bias)
    }

    /// For the output of GELU, where a few pieces reach forty times the others.
    fn int8_by_piece(&mut self, input: &str, weight: &Array, bias: &str) -> String {
        let largest = self.node("", "ReduceMax", &[input], vec![Attribute::integers("axes", &[2])]);
        // GELU is never below -0.17, so this is never near 0.
        let one = self.floats(&[1], &[1.0]);
        let sizes = self.add(&largest, &one);
        let input = self.node("", "Div", &[input, &sizes], vec![]);
        let product = self.int8_product(&input, weight, "");
        let product = self.node("", "Mul", &[&product, &sizes], vec![]);
        self.node("", "Add", &[&product, bias], vec![])
    }

    fn or_fail<T>(&mut self, result: Result<T>, stand_in: T) -> T {
        result.unwrap_or_else(|error| {
            self.failure.get_or_insert(error);
            stand_in
        })
    }
}

impl Ops for Graph<'_> {
    type Tensor = String;

    fn lookup(&mut self, name: &str, ids: &String) -> String {
        let table = self.array(name, "weight");
        let halves: Vec<_> = table.values.iter().map(|&value| f16::from_f32(value)).collect();
        let table = self.constant(
            Element::Float16,
            &[&[1], &table.shape[..]].concat(),
            bytemuck::cast_slice(&halves),
        );
        let rows = self.pick(&table, ids);
        self.node("", "Cast", &[&rows], vec![Attribute::integer("to", Element::Float as i64)])
    }

    fn linear(&mut self, name: &str, input: &String) -> String {
        self.linears(&[name], input)
    }

    fn attend(&mut self, name: &str, input: &String) -> String {
        let all = self.linears(&projections(name).each_ref().map(String::as_str), input);
        let [query, key, value] =
            self.node_with_outputs("", "Split", &[&all], vec![Attribute::integer("axis", 2)]);
        let heads = Attribute::integer("num_heads", self.shape.heads as i64);
        self.node(MICROSOFT, "MultiHeadAttention", &[&query, &key, &value], vec![heads])
    }

    // The fused SkipLayerNormalization is slower than these two on processors.
    fn add_and_norm(&mut self, name: &str, residual: &String, update: &String) -> String {
        let (sum, weight, bias) =
            (self.add(residual, update), self.vector(name, "weight"), self.vector(name, "bias"));
        let epsilon = Attribute::float("epsilon", self.shape.norm_epsilon as f32);
        self.node("", "LayerNormalization", &[&sum, &weight, &bias], vec![epsilon])
    }

    fn add(&mut self, left: &String, right: &String) -> String {
        self.node("", "Add", &[left, right], vec![])
    }

    fn gelu(&mut self, input: &String) -> String {
        self.node(MICROSOFT, "FastGelu", &[input], vec![])
    }

    fn pick(&mut self, input: &String, rows: &String) -> String {
        self.node("", "Gather", &[input, rows], vec![Attribute::integer("axis", 1)])
    }

    fn mix(&mut self, weights: &String, input: &String) -> String {
        self.node("", "MatMul", &[weights, input], vec![])
    }

    fn compare(&mut self, left: &String, right: &String, scale: f32) -> String {
        let attributes = vec![Attribute::integer("transB", 1), Attribute::float("alpha", scale)];
        self.node(MICROSOFT, "FusedMatMul", &[left, right], attributes)
    }
}

fn transpose<T: Copy>(values: &[T], columns: usize) -> Vec<T> {
    (0..columns).flat_map(|column| values.iter().skip(column).step_by(columns).copied()).collect()
}
