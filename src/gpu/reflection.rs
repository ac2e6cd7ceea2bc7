//! Reads from SPIR-V what a shader needs: its resources, constants and capabilities.

use super::resource::SlotKind;
use crate::{Error, Result};
use ash::vk::Format;
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use std::collections::{HashMap, HashSet};

/// A resource that the shader's code uses.
pub(crate) struct ShaderBinding {
    /// Of its variable, or of the first member of a block that has none.
    pub name: String,
    pub set: u32,
    pub binding: u32,
    /// `None` for a kind that this layer cannot bind.
    pub kind: Option<SlotKind>,
}

pub(crate) struct SpecializationConstant {
    /// `None` for a workgroup's size.
    pub name: Option<String>,
    pub id: u32,
}

pub(crate) struct Interface {
    pub bindings: Vec<ShaderBinding>,
    pub constants: Vec<SpecializationConstant>,
    pub push_constant_bytes: u64,
    /// Whether it hands anything on. A fragment shader then needs attachments.
    pub has_outputs: bool,
    #[cfg_attr(not(feature = "compiler"), expect(dead_code, reason = "only users' shaders are checked"))]
    pub capabilities: Vec<Capability>,
}

impl Interface {
    pub fn of(spirv: &[u32]) -> Result<Self> {
        let module = Module::parse(spirv)?;
        let mut interface = Self {
            bindings: Vec::new(),
            constants: Vec::new(),
            push_constant_bytes: 0,
            has_outputs: false,
            capabilities: module.capabilities.clone(),
        };
        for (&id, definition) in &module.definitions {
            if let Some(constant_id) = module.decoration(id, Decoration::SpecId) {
                interface.constants.push(SpecializationConstant { name: module.name(id), id: constant_id });
            }
            if definition.class.opcode == Op::Variable && module.used.contains(&id) {
                interface.add_variable(&module, id, definition);
            }
        }
        interface.bindings.sort_by_key(|binding| (binding.set, binding.binding));
        interface.constants.sort_by_key(|constant| constant.id);
        Ok(interface)
    }

    fn add_variable(&mut self, module: &Module, id: u32, variable: &Instruction) -> Option<()> {
        let &Operand::StorageClass(class) = variable.operands.first()? else { return None };
        let pointee = module.id_operand(variable.result_type?, 1)?;
        let bytes = || module.size_of(pointee);
        let kind = match class {
            StorageClass::Uniform => bytes().map(|bytes| SlotKind::Uniform { bytes }),
            StorageClass::StorageBuffer => bytes().map(|bytes| SlotKind::Storage { bytes }),
            StorageClass::UniformConstant => module.image_kind(pointee),
            StorageClass::PushConstant => {
                self.push_constant_bytes = bytes().unwrap_or(u64::MAX);
                return None;
            }
            StorageClass::Output => {
                self.has_outputs = true;
                return None;
            }
            _ => return None,
        };
        // An array of blocks would need several descriptors.
        let is_array =
            matches!(module.definitions.get(&pointee)?.class.opcode, Op::TypeArray | Op::TypeRuntimeArray);
        self.bindings.push(ShaderBinding {
            name: module
                .name(id)
                .or_else(|| module.member_names.get(&(pointee, 0)).cloned())
                .unwrap_or_default(),
            set: module.decoration(id, Decoration::DescriptorSet).unwrap_or(0),
            binding: module.decoration(id, Decoration::Binding).unwrap_or(0),
            kind: kind.filter(|_| !is_array),
        });
        Some(())
    }
}

/// The parts of a module that describe its interface, by id. Members are a struct's id with their number.
#[derive(Default)]
pub(super) struct Module {
    capabilities: Vec<Capability>,
    pub names: HashMap<u32, String>,
    pub member_names: HashMap<(u32, u32), String>,
    decorations: HashMap<(u32, Decoration), u32>,
    pub member_offsets: HashMap<(u32, u32), u32>,
    /// Types, constants and global variables.
    pub definitions: HashMap<u32, Instruction>,
    /// Those that some function mentions.
    used: HashSet<u32>,
    is_in_functions: bool,
}

impl Module {
    /// rspirv's own loader refuses `OpExecutionModeId`, and keeps far more than is needed here.
    pub fn parse(spirv: &[u32]) -> Result<Self> {
        let mut module = Self::default();
        rspirv::binary::parse_words(spirv, &mut module)
            .map_err(|error| Error::Input(format!("a shader's SPIR-V cannot be read: {error}")))?;
        Ok(module)
    }

    fn name(&self, id: u32) -> Option<String> {
        self.names.get(&id).filter(|name| !name.is_empty()).cloned()
    }

    pub fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, decoration)).copied()
    }

    pub fn id_operand(&self, id: u32, index: usize) -> Option<u32> {
        self.definitions.get(&id)?.operands.get(index)?.id_ref_any()
    }

    fn literal_operand(&self, id: u32, index: usize) -> Option<u64> {
        match self.definitions.get(&id)?.operands.get(index)? {
            &Operand::LiteralBit32(value) => Some(value.into()),
            _ => None,
        }
    }

    /// In bytes, up to the end of its last member.
    fn size_of(&self, type_id: u32) -> Option<u64> {
        let definition = self.definitions.get(&type_id)?;
        match definition.class.opcode {
            Op::TypeInt | Op::TypeFloat => Some(self.literal_operand(type_id, 0)? / 8),
            Op::TypeVector | Op::TypeMatrix => {
                Some(self.size_of(self.id_operand(type_id, 0)?)? * self.literal_operand(type_id, 1)?)
            }
            Op::TypeArray => {
                let length = self.literal_operand(self.id_operand(type_id, 1)?, 0)?;
                Some(length * u64::from(self.decoration(type_id, Decoration::ArrayStride)?))
            }
            Op::TypeRuntimeArray => Some(0),
            Op::TypeStruct => {
                let last = definition.operands.len().checked_sub(1)?;
                let offset = *self.member_offsets.get(&(type_id, last as u32))?;
                Some(u64::from(offset) + self.size_of(self.id_operand(type_id, last)?)?)
            }
            _ => None,
        }
    }

    fn image_kind(&self, type_id: u32) -> Option<SlotKind> {
        use Operand::{IdRef, LiteralBit32 as Literal};
        /// Of an image type: it is read through the texture units.
        const AS_TEXTURE: u32 = 1;
        let has_sampler = self.definitions.get(&type_id)?.class.opcode == Op::TypeSampledImage;
        let image_id = if has_sampler { self.id_operand(type_id, 0)? } else { type_id };
        let &[
            IdRef(texel),
            Operand::Dim(dim),
            _,
            Literal(arrayed),
            Literal(0),
            Literal(access),
            Operand::ImageFormat(format),
        ] = self.definitions.get(&image_id)?.operands.as_slice()
        else {
            return None;
        };
        let is_integer = self.definitions.get(&texel)?.class.opcode == Op::TypeInt;
        let is_array = arrayed == 1;
        match (dim, access == AS_TEXTURE) {
            (Dim::DimBuffer, _) if is_integer && format == ImageFormat::Unknown => Some(SlotKind::Texels),
            (Dim::Dim2D, true) => Some(SlotKind::Sampled { is_integer, is_array, has_sampler }),
            (Dim::Dim2D, false) => Some(SlotKind::StorageImage { format: vulkan_format(format)?, is_array }),
            _ => None,
        }
    }
}

fn vulkan_format(format: ImageFormat) -> Option<Format> {
    match format {
        ImageFormat::Rgba8 => Some(Format::R8G8B8A8_UNORM),
        ImageFormat::Rgba16f => Some(Format::R16G16B16A16_SFLOAT),
        ImageFormat::Rgba32f => Some(Format::R32G32B32A32_SFLOAT),
        ImageFormat::Rgba32ui => Some(Format::R32G32B32A32_UINT),
        ImageFormat::R32f => Some(Format::R32_SFLOAT),
        ImageFormat::R32ui => Some(Format::R32_UINT),
        _ => None,
    }
}

impl Consumer for Module {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        use Operand::{IdRef, LiteralBit32 as Literal, LiteralString as Text};
        self.is_in_functions |= instruction.class.opcode == Op::Function;
        match (instruction.class.opcode, instruction.operands.as_slice()) {
            (_, operands) if self.is_in_functions => {
                let ids = operands.iter().filter_map(Operand::id_ref_any);
                self.used.extend(ids.filter(|id| self.definitions.contains_key(id)));
            }
            (Op::Capability, &[Operand::Capability(capability)]) => self.capabilities.push(capability),
            (Op::Name, [IdRef(id), Text(name)]) => _ = self.names.insert(*id, name.clone()),
            (Op::MemberName, [IdRef(id), Literal(member), Text(name)]) => {
                self.member_names.insert((*id, *member), name.clone());
            }
            (Op::Decorate, &[IdRef(id), Operand::Decoration(decoration), Literal(value)]) => {
                self.decorations.insert((id, decoration), value);
            }
            (
                Op::MemberDecorate,
                &[IdRef(id), Literal(member), Operand::Decoration(Decoration::Offset), Literal(at)],
            ) => {
                self.member_offsets.insert((id, member), at);
            }
            _ => self.definitions.extend(instruction.result_id.map(|id| (id, instruction))),
        }
        ParseAction::Continue
    }
}
