//! Reads the constants and structs that GLSL shares with Rust.
//!
//! They stand between the lines `// shared with Rust` and `// end of shared`, with one constant or field
//! a line. A uniform block or a block of push constants counts as a struct.

const START: &str = "// shared with Rust";
const END: &str = "// end of shared";

/// Bytes in a `vec4`.
pub const QUAD_BYTES: usize = 16;

/// A type that is built into GLSL.
pub struct BasicType {
    pub glsl: &'static str,
    pub rust: &'static str,
    pub bytes: usize,
    /// In the `std140` and `std430` layouts.
    pub alignment: usize,
}

const fn basic(glsl: &'static str, rust: &'static str, bytes: usize, alignment: usize) -> BasicType {
    BasicType { glsl, rust, bytes, alignment }
}

const BASIC_TYPES: [BasicType; 11] = [
    basic("float", "f32", 4, 4),
    basic("int", "i32", 4, 4),
    basic("uint", "u32", 4, 4),
    basic("vec2", "glam::Vec2", 8, 8),
    basic("ivec2", "glam::IVec2", 8, 8),
    basic("uvec2", "glam::UVec2", 8, 8),
    basic("vec3", "glam::Vec3", 12, 16),
    basic("uvec3", "glam::UVec3", 12, 16),
    basic("vec4", "[f32; 4]", 16, 16),
    basic("uvec4", "[u32; 4]", 16, 16),
    basic("mat4", "[f32; 16]", 64, 16),
];

pub fn basic_type(name: &str) -> Option<&'static BasicType> {
    BASIC_TYPES.iter().find(|basic| basic.glsl == name)
}

pub struct Constant {
    pub rust_type: &'static str,
    pub name: String,
    pub value: String,
}

pub struct Field {
    pub glsl_type: String,
    pub name: String,
    /// Of an array, as an expression.
    pub length: Option<String>,
    /// The unused bytes before it.
    pub padding: usize,
    /// Nested structs and matrices are whole quads, which this leaves out.
    pub offset: usize,
}

pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
    /// Where the last field ends, counted as [`Field::offset`] is.
    pub end: usize,
}

impl Struct {
    /// Adds a declaration such as `vec3 name` or `Other name[LENGTH]`.
    fn add_field(&mut self, declaration: &str) -> Option<()> {
        let (glsl_type, declarator) = declaration.split_once(' ')?;
        let (name, length) = match declarator.strip_suffix(']') {
            Some(array) => array.split_once('[').map(|(name, length)| (name, Some(length)))?,
            None => (declarator, None),
        };
        let (bytes, alignment) = match (basic_type(glsl_type), length) {
            (None, _) => (0, QUAD_BYTES),
            (Some(basic), None) => (basic.bytes, basic.alignment),
            (Some(basic), Some(length)) => (basic.bytes * length.parse::<usize>().ok()?, basic.alignment),
        };
        let offset = self.end.next_multiple_of(alignment);
        self.fields.push(Field {
            glsl_type: glsl_type.into(),
            name: name.into(),
            length: length.map(String::from),
            padding: offset - self.end,
            offset,
        });
        self.end = offset + bytes;
        Some(())
    }
}

#[derive(Default)]
pub struct Shared {
    pub constants: Vec<Constant>,
    pub structs: Vec<Struct>,
    is_in_struct: bool,
}

impl Shared {
    /// `None` for a line that is not understood.
    fn add_line(&mut self, line: &str) -> Option<()> {
        let code = line.split("//").next()?.trim();
        if code.is_empty() {
            return Some(());
        }
        if let Some(constant) = code.strip_prefix("const ") {
            return self.add_constant(constant.strip_suffix(';')?);
        }
        if let Some(header) = code.strip_suffix(" {") {
            let name = header.rsplit(' ').next()?.into();
            self.structs.push(Struct { name, fields: Vec::new(), end: 0 });
            self.is_in_struct = true;
            return Some(());
        }
        if code.starts_with('}') {
            self.is_in_struct = false;
            return Some(());
        }
        let open_struct = self.structs.last_mut().filter(|_| self.is_in_struct)?;
        open_struct.add_field(code.strip_suffix(';')?)
    }

    /// Adds a declaration such as `uint NAME = 1 << 4`.
    fn add_constant(&mut self, declaration: &str) -> Option<()> {
        let (glsl_type, definition) = declaration.split_once(' ')?;
        let (name, value) = definition.split_once(" = ")?;
        // Rust writes these expressions as GLSL does, but for the `u` of an unsigned number.
        let value = value.split(' ').map(without_suffix).collect::<Vec<_>>().join(" ");
        self.constants.push(Constant { rust_type: basic_type(glsl_type)?.rust, name: name.into(), value });
        Some(())
    }
}

fn without_suffix(word: &str) -> String {
    let is_number = word.trim_start_matches('(').starts_with(|first: char| first.is_ascii_digit());
    if is_number { word.replace('u', "") } else { word.into() }
}

/// `sources` are paths with their texts.
pub fn parse_shared(sources: &[(String, String)]) -> Result<Shared, String> {
    let mut shared = Shared::default();
    for (path, text) in sources {
        let mut is_shared = false;
        for (line, number) in text.lines().zip(1..) {
            is_shared = line == START || (is_shared && line != END);
            if is_shared && shared.add_line(line).is_none() {
                return Err(format!("glsl/{path}:{number}: this line cannot be shared with Rust"));
            }
        }
    }
    Ok(shared)
}
