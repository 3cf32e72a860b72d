//! Gathers the glyphs of a page into lines, in the order in which they are drawn.

use eventlens_events::text::decode;
use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::{object, page};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};

/// Glyphs are measured in thousandths of an em.
const EM: f64 = 1000.0;

/// In ems: a wider gap parts two words, and a still wider one two cells of a table.
const WORD_GAP: f64 = 0.14;
const CELL_GAP: f64 = 2.5;

/// A scanner's stamp or a page number does not make a text layer.
const LONGEST_STAMP: usize = 40;

/// Distances are in points, along the line's own direction and down from it.
pub struct Line {
    pub text: String,
    pub size: f64,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    direction: Vec2,
    /// Where the last glyph starts.
    last: f64,
    size_votes: i32,
}

#[derive(Default)]
pub struct Page {
    pub lines: Vec<Line>,
    pub height: f64,
    area: f64,
    image_area: f64,
    glyphs: usize,
    unknown_glyphs: usize,
    /// For each open stretch of marked content, the text that is still to stand for its glyphs.
    actual_texts: Vec<Option<String>>,
}

impl Page {
    pub fn read<'a>(page: &page::Page<'a>, cache: &InterpreterCache<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let upright = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(upright, bounds, cache, page.xref(), InterpreterSettings::default());
        let mut found = Self { height: bounds.height(), area: bounds.area(), ..Self::default() };
        interpret_page(page, &mut context, &mut found);
        found.lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
        found
    }

    pub fn text_bytes(&self) -> usize {
        self.lines.iter().map(|line| line.text.len()).sum()
    }

    pub fn is_scanned(&self) -> bool {
        let is_covered = self.image_area > self.area / 2.0;
        (self.image_area > 0.0 && self.lines.is_empty()) || (is_covered && self.text_bytes() <= LONGEST_STAMP)
    }

    pub fn is_garbled(&self) -> bool {
        2 * self.unknown_glyphs > self.glyphs
    }

    fn add(&mut self, text: &str, place: Affine, width: f64) {
        let origin = (place * Point::ZERO).to_vec2();
        let along = place * Point::new(EM, 0.0) - origin.to_point();
        let (direction, em) = (along.normalize(), along.length());
        let size = place.determinant().abs() * EM * EM / em;
        if !size.is_normal() {
            return;
        }
        let (left, baseline) = (direction.dot(origin), direction.cross(origin));
        let right = left + width / EM * em;
        let is_space = text.trim().is_empty() && !text.is_empty();
        let goes_on = |line: &&mut Line| {
            let size = size.max(line.size);
            line.direction.dot(direction) > 0.99
                && (baseline - line.baseline).abs() < 0.6 * size
                && (line.last - size..line.right + CELL_GAP * size).contains(&left)
        };
        let Some(line) = self.lines.last_mut().filter(goes_on) else {
            if !text.trim().is_empty() {
                self.lines.push(Line {
                    text: text.into(),
                    size,
                    left,
                    right,
                    baseline,
                    direction,
                    last: left,
                    size_votes: 1,
                });
            }
            return;
        };
        // Some programs make bold type by drawing each letter twice.
        if (left - line.last).abs() < 0.1 * size && line.text.ends_with(text) {
            return;
        }
        // A footnote's number is not a part of the word before it.
        let is_raised =
            line.baseline - baseline > 0.2 * line.size && text.starts_with(|c: char| c.is_ascii_digit());
        let starts_mark = is_raised && !line.text.ends_with(|c: char| c.is_ascii_digit());
        if (is_space || starts_mark || left - line.right > WORD_GAP * size) && !line.text.ends_with(' ') {
            line.text.push(' ');
        }
        // A line has the size of most of its glyphs, and not that of its bullet or drop capital.
        line.size_votes += if (size / line.size - 1.0).abs() < 0.05 { 1 } else { -1 };
        if line.size_votes <= 0 {
            (line.size, line.baseline, line.size_votes) = (size, baseline, 1);
        }
        line.text.push_str(if is_space { "" } else { text });
        (line.last, line.right) = (left, right.max(line.right));
    }
}

/// `None` where the font does not tell.
fn text_of(glyph: &Glyph) -> Option<String> {
    const LIGATURES: [&str; 7] = ["ff", "fi", "fl", "ffi", "ffl", "st", "st"];
    let text = match glyph.as_unicode()? {
        BfString::Char(c @ '\u{fb00}'..='\u{fb06}') => LIGATURES[c as usize - 0xfb00].into(),
        BfString::Char(c) => c.into(),
        BfString::String(text) => text,
    };
    let is_no_letter =
        |c: char| (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}');
    (!text.contains(is_no_letter)).then_some(text)
}

impl<'a> Device<'a> for Page {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let actual = self.actual_texts.iter_mut().flatten().next().map(std::mem::take);
            let text = actual.or_else(|| text_of(glyph));
            self.glyphs += 1;
            self.unknown_glyphs += usize::from(text.is_none());
            let width = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            self.add(
                &text.unwrap_or_default(),
                props.transform * glyph.transform(),
                width.map_or(EM / 2.0, f64::from),
            );
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.image_area +=
            props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&object::Dict<'_>>) {
        let actual = properties.and_then(|it| it.get::<object::String>("ActualText"));
        self.actual_texts.push(actual.map(|text| decode(text.as_bytes())));
    }

    fn end_marked_content(&mut self) {
        self.actual_texts.pop();
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
