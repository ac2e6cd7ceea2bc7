//! Converts one material to metallic-roughness.

use super::bake::Bake;
use super::codes;
use super::schema::{self, BuiltInShader, Document, Slot};
use super::texel_rules::{Glossy, MAX_INPUTS, Rule, glass_alpha};
use super::textures::Textures;
use crate::formats::report::{Checked, Within, name_of};
use crate::scene::{AlphaMode, Material, Shader, Texture};
use glam::{Affine2, Vec2, Vec3};

const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;
/// Keeps an unbounded factor small enough for half-precision light.
const MAX_FACTOR: f32 = 1e4;

/// A material, and what is left to do for it. Its textures still have the file's numbers for UV sets.
#[derive(Default)]
pub struct Converted {
    pub material: Material,
    /// The textures that can be made only when its triangles are known.
    pub unaligned: Vec<Bake>,
    /// Set for glass that the file does not blend: its vertices' alpha must be cut to all or nothing here.
    pub vertex_cutoff: Option<f32>,
}

/// Converts `source`, and notes the images that it needs in `textures`.
pub fn convert<'a>(
    document: &'a Document,
    source: &schema::Material,
    textures: &mut Textures<'a>,
) -> Checked<Converted> {
    let mut reader = Reader { document, source, textures, converted: Converted::default() };
    reader.read_common()?;
    match &source.extensions.specular_glossiness {
        Some(extension) => reader.read_specular_glossiness(extension)?,
        None => reader.read_metallic_roughness()?,
    }
    Ok(reader.converted)
}

struct Reader<'a, 'b> {
    document: &'a Document,
    source: &'b schema::Material,
    textures: &'b mut Textures<'a>,
    converted: Converted,
}

impl Reader<'_, '_> {
    /// What does not depend on how the file describes the surface.
    fn read_common(&mut self) -> Checked<()> {
        let source = self.source;
        let ours = source.extensions.snowcity.unwrap_or_default();
        let strength = |slot: &Slot| slot.as_ref().and_then(|texture| texture.strength);
        let alpha = alpha_mode(source);
        let mut material = Material {
            name: name_of(&source.name),
            normal_texture: self.plain(&source.normal_texture)?,
            normal_scale: bounded(strength(&source.normal_texture).unwrap_or(1.0)),
            occlusion_texture: self.plain(&source.occlusion_texture)?,
            occlusion_strength: fraction(strength(&source.occlusion_texture)),
            emissive: emissive(source),
            emissive_texture: self.plain(&source.emissive_texture)?,
            night_only: ours.night_only.unwrap_or(false),
            alpha,
            double_sided: source.double_sided,
            unlit: source.extensions.unlit.is_some(),
            backdrop: ours.backdrop,
            shader: match ours.shader {
                Some(BuiltInShader::Ground) => Shader::Ground,
                Some(BuiltInShader::Foliage) => Shader::Foliage,
                None if source.double_sided && matches!(alpha, AlphaMode::Mask(_)) => Shader::Foliage,
                Some(BuiltInShader::Building) | None => Shader::Building,
            },
            ..Material::default()
        };
        material.snow.amount = bounded(ours.snow.unwrap_or(1.0)).max(0.0);
        self.converted.material = material;
        Ok(())
    }

    fn read_metallic_roughness(&mut self) -> Checked<()> {
        let source = self.source;
        let pbr = &source.pbr_metallic_roughness;
        let metallic_roughness_texture = self.plain(&pbr.metallic_roughness_texture)?;
        let material = &mut self.converted.material;
        material.base_color = color(pbr.base_color_factor).into();
        material.metallic = fraction(pbr.metallic_factor);
        material.roughness = fraction(pbr.roughness_factor);
        material.metallic_roughness_texture = metallic_roughness_texture;

        match &source.extensions.transmission {
            Some(glass) if glass.transmission_factor > 0.0 && can_transmit(material) => {
                self.read_glass(glass)
            }
            _ => self.read_plain_color(&pbr.base_color_texture),
        }
    }

    fn read_plain_color(&mut self, slot: &Slot) -> Checked<()> {
        self.converted.material.base_color_texture = self.plain(slot)?;
        Ok(())
    }

    /// Glass is blended, so its alpha must hold both how much it transmits and where the file cuts it out.
    fn read_glass(&mut self, glass: &schema::Transmission) -> Checked<()> {
        let source = self.source;
        let pbr = &source.pbr_metallic_roughness;
        let metallic = self.converted.material.metallic;
        let color_map = self.find(&pbr.base_color_texture)?;
        let transmission_map = self.find(&glass.transmission_texture)?;
        let metallic_map = self.find(&pbr.metallic_roughness_texture)?.filter(|_| metallic > 0.0);

        let material = &mut self.converted.material;
        let cutoff = texture_cutoff(material);
        self.converted.vertex_cutoff = cutoff;
        material.alpha = AlphaMode::Blend;
        if cutoff.is_some() {
            material.base_color.w = 1.0;
        }
        if let Some(volume) = &source.extensions.volume {
            material.base_color *= tint(volume).extend(1.0);
        }
        let transmission = glass.transmission_factor.min(1.0) * clarity(material.base_color.truncate());

        let inputs = [color_map, transmission_map, metallic_map];
        if transmission_map.is_some() || metallic_map.is_some() {
            self.bake(Rule::Glass { transmission, metallic, cutoff }, inputs);
            return Ok(());
        }
        material.base_color.w *= glass_alpha(transmission, metallic);
        if color_map.is_some() && cutoff.is_some() {
            self.bake(Rule::Glass { transmission: 0.0, metallic: 0.0, cutoff }, inputs);
            return Ok(());
        }
        self.read_plain_color(&pbr.base_color_texture)
    }

    fn read_specular_glossiness(&mut self, extension: &schema::SpecularGlossiness) -> Checked<()> {
        let factors = Glossy {
            diffuse: color(extension.diffuse_factor).into(),
            specular: color(extension.specular_factor).into(),
            glossiness: fraction(extension.glossiness_factor),
        };
        let specular_map = self.find(&extension.specular_glossiness_texture)?;
        let material = &mut self.converted.material;
        if specular_map.is_none() {
            material.base_color = factors.base_color();
            material.metallic = factors.metallic();
            material.roughness = factors.roughness();
            return self.read_plain_color(&extension.diffuse_texture);
        }
        // The textures take in the factors, so ours are all 1.
        material.metallic = 1.0;
        let inputs = [self.find(&extension.diffuse_texture)?, specular_map, None];
        self.bake(Rule::BaseColor(factors), inputs);
        self.bake(Rule::MetallicRoughness(factors), inputs);
        Ok(())
    }

    fn plain(&mut self, slot: &Slot) -> Checked<Option<Texture>> {
        let found = self.find(slot)?;
        Ok(found.map(|texture| Texture { image: self.textures.plain(texture.image), ..texture }))
    }

    /// Gives the material the texture that `rule` makes. It is filtered like the first of the `inputs`.
    fn bake(&mut self, rule: Rule, inputs: [Option<Texture>; MAX_INPUTS]) {
        let bake = Bake { rule, inputs };
        if bake.is_aligned() {
            let texture =
                bake.textures().next().map(|&first| Texture { image: self.textures.aligned(bake), ..first });
            *rule.slot(&mut self.converted.material) = texture;
        } else {
            self.converted.unaligned.push(bake);
        }
    }

    /// How a texture is read. Its `image` is the number of its file, not yet an index into the scene's images.
    fn find(&mut self, slot: &Slot) -> Checked<Option<Texture>> {
        let Some(usage) = slot else { return Ok(None) };
        let part = || format!("texture {}", usage.index.0);
        let texture = usage.index.pick(&self.document.textures, "texture")?;
        let extensions = &texture.extensions;
        let Some(image) = extensions.webp.source.or(extensions.basis.source).or(texture.source) else {
            return Ok(None);
        };
        let sampler = match texture.sampler {
            Some(index) => *index.pick(&self.document.samplers, "sampler").within(part)?,
            None => schema::Sampler::default(),
        };
        let moved = &usage.extensions.transform;
        Ok(Some(Texture {
            transform: uv_transform(moved).within(part)?,
            image: self.textures.file(self.document, image).within(part)?,
            uv_set: moved.tex_coord.unwrap_or(usage.tex_coord).0,
            wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| codes::meaning(codes::WRAPS, code.get())),
            nearest: sampler.mag_filter.get() == codes::NEAREST,
            min_filter: codes::meaning(codes::MIN_FILTERS, sampler.min_filter.get()),
        }))
    }
}

fn uv_transform(source: &schema::TextureTransform) -> Checked<Affine2> {
    let scale = source.scale.map_or(Vec2::ONE, Vec2::from);
    // glTF turns the coordinates the other way round, as its v axis points down.
    let transform = Affine2::from_scale_angle_translation(scale, -source.rotation, source.offset.into());
    if transform.is_finite() { Ok(transform) } else { Err("its transform is not finite".into()) }
}

fn alpha_mode(source: &schema::Material) -> AlphaMode {
    match source.alpha_mode {
        schema::AlphaMode::Opaque => AlphaMode::Opaque,
        schema::AlphaMode::Mask => {
            AlphaMode::Mask(bounded(source.alpha_cutoff.unwrap_or(DEFAULT_ALPHA_CUTOFF)))
        }
        schema::AlphaMode::Blend => AlphaMode::Blend,
    }
}

fn emissive(source: &schema::Material) -> Vec3 {
    let strength = source.extensions.emission.as_ref().and_then(|emission| emission.emissive_strength);
    let strength = bounded(strength.unwrap_or(1.0));
    source.emissive_factor.map(|factor| bounded(bounded(factor) * strength).max(0.0)).into()
}

/// Metal lets no light through, and a surface that is cut out everywhere has nothing to blend.
fn can_transmit(material: &Material) -> bool {
    let is_all_metal = material.metallic == 1.0 && material.metallic_roughness_texture.is_none();
    let is_cut_out = matches!(material.alpha, AlphaMode::Mask(cutoff) if material.base_color.w < cutoff);
    !is_all_metal && !is_cut_out
}

/// The least alpha of a texel or vertex at which the surface is there; `None` if it is blended.
fn texture_cutoff(material: &Material) -> Option<f32> {
    match material.alpha {
        AlphaMode::Mask(cutoff) if cutoff > 0.0 => Some(cutoff / material.base_color.w),
        AlphaMode::Mask(_) | AlphaMode::Opaque => Some(0.0),
        AlphaMode::Blend => None,
    }
}

/// Blending cannot filter light, so tinted glass has to cover more to show its colour.
fn clarity(color: Vec3) -> f32 {
    0.5 + 0.5 * color.min_element()
}

/// The colour of white light after it has crossed the volume, by Beer's law.
fn tint(volume: &schema::Volume) -> Vec3 {
    let lengths = volume.thickness_factor / volume.attenuation_distance.unwrap_or(f32::INFINITY);
    Vec3::from(color(volume.attenuation_color)).powf(lengths.max(0.0))
}

fn fraction(value: Option<f32>) -> f32 {
    value.unwrap_or(1.0).clamp(0.0, 1.0)
}

fn color<const N: usize>(value: Option<[f32; N]>) -> [f32; N] {
    value.unwrap_or([1.0; N]).map(|channel| channel.clamp(0.0, 1.0))
}

fn bounded(value: f32) -> f32 {
    value.clamp(-MAX_FACTOR, MAX_FACTOR)
}
