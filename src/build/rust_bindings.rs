//! Writes the shared declarations as Rust, which `src/glsl.rs` includes.

use crate::declarations::{Constant, Field, QUAD_BYTES, Shared, Struct, basic_type};

pub fn write(shared: &Shared) -> String {
    let constants = shared.constants.iter().map(write_constant);
    let structs = shared.structs.iter().map(write_struct);
    let layouts: String = shared.structs.iter().map(write_layout).collect();
    let layouts = format!("#[cfg(test)]\npub const LAYOUTS: &[Layout] = &[\n{layouts}];\n");
    constants.chain(structs).chain([layouts]).collect()
}

fn write_constant(Constant { rust_type, name, value }: &Constant) -> String {
    format!("pub const {name}: {rust_type} = {value};\n")
}

/// With its padding spelled out, since bytes that are sent to the GPU must all have a value.
fn write_struct(Struct { name, fields, end }: &Struct) -> String {
    let mut body = String::new();
    for field in fields {
        body += &write_padding(&format!("before_{}", field.name), field.padding);
        body += &format!("    pub {}: {},\n", field.name, rust_type(field));
    }
    body += &write_padding("at_end", end.next_multiple_of(QUAD_BYTES) - end);
    format!(
        "#[repr(C)]\n#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]\n\
         pub struct {name} {{\n{body}}}\n\
         impl Default for {name} {{\n    fn default() -> Self {{ bytemuck::Zeroable::zeroed() }}\n}}\n"
    )
}

fn write_padding(place: &str, bytes: usize) -> String {
    if bytes == 0 { String::new() } else { format!("    pub padding_{place}: [u8; {bytes}],\n") }
}

fn rust_type(field: &Field) -> String {
    let element = basic_type(&field.glsl_type).map_or(field.glsl_type.as_str(), |basic| basic.rust);
    match &field.length {
        Some(length) => format!("[{element}; ({length}) as usize]"),
        None => element.into(),
    }
}

/// For the test that compares these structs with what the GLSL compiler made of them.
fn write_layout(Struct { name, fields, .. }: &Struct) -> String {
    let offset = |field: &Field| format!("({0:?}, std::mem::offset_of!({name}, {0})), ", field.name);
    let offsets: String = fields.iter().map(offset).collect();
    format!("    Layout {{ name: {name:?}, bytes: size_of::<{name}>(), offsets: &[{offsets}] }},\n")
}
