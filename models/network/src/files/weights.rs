//! A model's weights laid over its base's.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use half::{bf16, f16};
use memmap2::Mmap;
use rayon::prelude::*;
use safetensors::tensor::{Metadata, TensorInfo, TensorView};
use safetensors::{Dtype, SafeTensors};

use crate::layers::name_in_base;
use crate::{Error, Result};

/// A tensor in memory, row by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Array {
    pub fn columns(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.columns())
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns()..][..self.columns()]
    }

    /// The two joined along their first dimension.
    pub fn above(mut self, other: Self) -> Self {
        self.shape.iter_mut().zip(other.shape).take(1).for_each(|(size, more)| *size += more);
        self.values.extend(other.values);
        self
    }
}

/// Tensors go by their names in Hugging Face's BERT, less the model's prefix. A model's own tensor
/// replaces the base's, and `NAME.lora_b` times `NAME.lora_a` is added to `NAME`.
pub struct Weights<'a> {
    base: Store<Mmap>,
    own: Option<Store<&'a [u8]>>,
}

impl<'a> Weights<'a> {
    pub fn open(base: &Path, own: Option<&'a [u8]>) -> Result<Self> {
        let file = File::open(base).map_err(Error::at(base))?;
        // SAFETY: files in the cache are replaced by renaming, never changed in place.
        #[expect(unsafe_code)]
        let mapped = unsafe { Mmap::map(&file) }.map_err(Error::at(base))?;
        Ok(Self { base: Store::new(mapped)?, own: own.map(Store::new).transpose()? })
    }

    /// The names of the model's own tensors.
    pub fn own_names(&self) -> BTreeSet<String> {
        self.own.iter().flat_map(|own| own.index.tensors().into_keys()).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.own.as_ref().is_some_and(|own| own.find(name).is_some())
            || self.base.find(&name_in_base(name)).is_some()
    }

    /// A tensor without its adapter.
    pub fn stored(&self, name: &str) -> Result<Array> {
        let own = self.own.as_ref().and_then(|own| own.get(name));
        own.or_else(|| self.base.get(&name_in_base(name)))
            .unwrap_or_else(|| Err(Error::Weights(format!("{name} is missing"))))
    }

    /// A tensor with its adapter added, if it has one.
    pub fn merged(&self, name: &str) -> Result<Array> {
        let mut weight = self.stored(name)?;
        let [down, up] = Self::adapter_names(name);
        if !self.has(&down) {
            return Ok(weight);
        }
        let (down, up) = (self.stored(&down)?, self.stored(&up)?);
        if !matches!((&up.shape[..], &down.shape[..]), (&[rows, a], &[b, columns]) if a == b && weight.shape == [rows, columns])
        {
            return Err(Error::Weights(format!("the adapter of {name} has the wrong shape")));
        }
        weight.values.par_chunks_mut(down.columns()).enumerate().for_each(|(index, row)| {
            for (factor, direction) in up.row(index).iter().zip(down.rows()) {
                row.iter_mut().zip(direction).for_each(|(value, step)| *value += factor * step);
            }
        });
        Ok(weight)
    }

    pub fn adapter_names(name: &str) -> [String; 2] {
        [format!("{name}.lora_a"), format!("{name}.lora_b")]
    }

    /// The tensor that holds, for each input of a linear layer, the largest value that training saw.
    pub fn peaks_name(layer: &str) -> String {
        format!("{layer}.input_peaks")
    }

    /// A safetensors file of `arrays` in f16.
    pub fn serialize(arrays: &[(String, Array)]) -> Result<Vec<u8>> {
        let halves = |array: &Array| {
            array.values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect()
        };
        let bytes: Vec<Vec<u8>> = arrays.iter().map(|(_, array)| halves(array)).collect();
        let views = arrays.iter().zip(&bytes).map(|((name, array), bytes)| {
            Ok((name, TensorView::new(Dtype::F16, array.shape.clone(), bytes)?))
        });
        let file = views.collect::<Result<Vec<_>, _>>().and_then(|views| safetensors::serialize(views, None));
        file.map_err(|error| Error::Weights(error.to_string()))
    }
}

/// One safetensors file.
struct Store<B> {
    bytes: B,
    data_start: usize,
    index: Metadata,
}

impl<B: AsRef<[u8]>> Store<B> {
    fn new(bytes: B) -> Result<Self> {
        let (header, index) = SafeTensors::read_metadata(bytes.as_ref())
            .map_err(|error| Error::Weights(format!("a safetensors file is damaged: {error}")))?;
        Ok(Self { bytes, data_start: size_of::<u64>() + header, index })
    }

    fn find(&self, name: &str) -> Option<&TensorInfo> {
        // Google's own BERT files call a norm's parameters gamma and beta.
        let old_name =
            name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let prefixed = |name| ["", "roberta.", "bert."].map(|prefix| format!("{prefix}{name}"));
        [name, &old_name].into_iter().flat_map(prefixed).find_map(|name| self.index.info(&name))
    }

    fn get(&self, name: &str) -> Option<Result<Array>> {
        let info = self.find(name)?;
        let bytes = &self.bytes.as_ref()[self.data_start..][info.data_offsets.0..info.data_offsets.1];
        let values = match info.dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
            Dtype::F16 => {
                bytes.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).to_f32()).collect()
            }
            Dtype::BF16 => {
                bytes.as_chunks().0.iter().map(|&value| bf16::from_le_bytes(value).to_f32()).collect()
            }
            other => return Some(Err(Error::Weights(format!("{name} holds {other:?}, not floats")))),
        };
        Some(Ok(Array { shape: info.shape.clone(), values }))
    }
}
