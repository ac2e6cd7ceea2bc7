//! Converts one material to metallic-roughness.

use super::bake::{self, Rule};
use super::schema::{self, BuiltInShader, Document, Slot};
use super::textures::{Recipe, Textures};
use super::{Checked, Within, name_of};
use crate::scene::{AlphaMode, Material, Shader, Texture, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec4};

fn fraction(value: Option<f32>) -> f32 {
    value.unwrap_or(1.0).clamp(0.0, 1.0)
}

fn color<const N: usize>(value: Option<[f32; N]>) -> [f32; N] {
    value.unwrap_or([1.0; N]).map(|channel| channel.clamp(0.0, 1.0))
}

/// Keeps an unbounded factor small enough for half-precision light.
fn bounded(value: f32) -> f32 {
    value.clamp(-1e4, 1e4)
}

/// The colour of white light after it has crossed the volume.
fn tint(volume: &schema::Volume) -> Vec3 {
    let lengths = volume.thickness_factor / volume.attenuation_distance.unwrap_or(f32::INFINITY);
    Vec3::from(color(volume.attenuation_color)).powf(lengths.max(0.0))
}

/// Converts materials, and notes the images that they need in `textures`.
pub struct Reader<'a, 'b> {
    pub document: &'a Document,
    pub textures: &'b mut Textures<'a>,
}

impl Reader<'_, '_> {
    /// Its textures keep the file's numbers for UV sets.
    pub fn material(&mut self, source: &schema::Material) -> Checked<Material> {
        let extensions = &source.extensions;
        let strength = |slot: &Slot| slot.as_ref().and_then(|texture| texture.strength);
        let emission = extensions.emission.as_ref().and_then(|of| of.emissive_strength).unwrap_or(1.0);
        let alpha = match source.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(bounded(source.alpha_cutoff.unwrap_or(0.5))),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        };
        let mut material = Material {
            name: name_of(&source.name),
            normal_texture: self.plain(&source.normal_texture)?,
            normal_scale: bounded(strength(&source.normal_texture).unwrap_or(1.0)),
            occlusion_texture: self.plain(&source.occlusion_texture)?,
            occlusion_strength: fraction(strength(&source.occlusion_texture)),
            emissive: Vec3::from(
                source.emissive_factor.map(|value| bounded(bounded(value) * bounded(emission)).max(0.0)),
            ),
            emissive_texture: self.plain(&source.emissive_texture)?,
            alpha,
            double_sided: source.double_sided,
            unlit: extensions.unlit.is_some(),
            shader: match extensions.snowcity.as_ref().and_then(|ours| ours.shader) {
                Some(BuiltInShader::Ground) => Shader::Ground,
                Some(BuiltInShader::Foliage) => Shader::Foliage,
                None if source.double_sided && matches!(alpha, AlphaMode::Mask(_)) => Shader::Foliage,
                Some(BuiltInShader::Building) | None => Shader::Building,
            },
            ..Material::default()
        };
        material.snow.amount =
            bounded(extensions.snowcity.as_ref().and_then(|ours| ours.snow).unwrap_or(1.0)).max(0.0);
        match &extensions.specular_glossiness {
            Some(old) => self.specular_glossiness(old, &mut material)?,
            None => self.metallic_roughness(source, &mut material)?,
        }
        Ok(material)
    }

    fn metallic_roughness(&mut self, source: &schema::Material, material: &mut Material) -> Checked<()> {
        let pbr = &source.pbr_metallic_roughness;
        material.base_color = color(pbr.base_color_factor).into();
        material.metallic = fraction(pbr.metallic_factor);
        material.roughness = fraction(pbr.roughness_factor);
        material.metallic_roughness_texture = self.plain(&pbr.metallic_roughness_texture)?;

        if let Some(glass) = source.extensions.transmission.as_ref().filter(|of| of.transmission_factor > 0.0)
        {
            material.base_color *= source.extensions.volume.as_deref().map_or(Vec3::ONE, tint).extend(1.0);
            // Blending cannot filter light, so tinted glass has to cover more to show its colour.
            let clarity = 0.5 + 0.5 * material.base_color.truncate().min_element();
            let transmission = glass.transmission_factor.min(1.0) * clarity;
            if material.alpha == AlphaMode::Opaque {
                material.base_color.w = 1.0;
            }
            material.alpha = AlphaMode::Blend;
            let rule = Rule::Glass { transmission };
            material.base_color_texture =
                self.baked(rule, &pbr.base_color_texture, &glass.transmission_texture)?;
            if material.base_color_texture.is_some() {
                return Ok(());
            }
            material.base_color.w *= bake::glass_alpha(transmission);
        }
        material.base_color_texture = self.plain(&pbr.base_color_texture)?;
        Ok(())
    }

    fn specular_glossiness(
        &mut self,
        old: &schema::SpecularGlossiness,
        material: &mut Material,
    ) -> Checked<()> {
        let diffuse = Vec4::from(color(old.diffuse_factor));
        let specular_glossiness =
            Vec3::from(color(old.specular_factor)).extend(fraction(old.glossiness_factor));
        let mut baked = |rule| self.baked(rule, &old.diffuse_texture, &old.specular_glossiness_texture);
        material.base_color_texture = baked(Rule::BaseColor { diffuse, specular_glossiness })?;
        material.metallic_roughness_texture =
            baked(Rule::MetallicRoughness { diffuse, specular_glossiness })?;
        if material.base_color_texture.is_some() {
            (material.base_color, material.metallic, material.roughness) = (Vec4::ONE, 1.0, 1.0);
        } else {
            (material.base_color, material.metallic) =
                bake::to_metallic(diffuse, specular_glossiness.truncate());
            material.roughness = 1.0 - specular_glossiness.w;
            material.base_color_texture = self.plain(&old.diffuse_texture)?;
        }
        Ok(())
    }

    fn plain(&mut self, slot: &Slot) -> Checked<Option<Texture>> {
        let found = self.find(slot)?;
        Ok(found.map(|(file, how)| Texture { image: self.textures.image(Recipe::Plain(file)), ..how }))
    }

    /// A texture that `rule` makes from two; `None` if there is no second one.
    fn baked(&mut self, rule: Rule, color: &Slot, second: &Slot) -> Checked<Option<Texture>> {
        let Some((second, second_how)) = self.find(second)? else { return Ok(None) };
        let color = self.find(color)?;
        let how = color.map_or(second_how, |(_, how)| how);
        let aligned = (how.uv_set, how.transform) == (second_how.uv_set, second_how.transform);
        let recipe = Recipe::Baked { rule, color: color.map(|(file, _)| file), second, aligned };
        Ok(Some(Texture { image: self.textures.image(recipe), ..how }))
    }

    /// A texture's image file, and how it is read.
    fn find(&mut self, slot: &Slot) -> Checked<Option<(usize, Texture)>> {
        let Some(usage) = slot else { return Ok(None) };
        let part = || format!("texture {}", usage.index.0);
        let texture = usage.index.pick(&self.document.textures, "texture")?;
        let Some(image) =
            texture.extensions.webp.source.or(texture.extensions.basis.source).or(texture.source)
        else {
            return Ok(None);
        };
        let default = schema::Sampler::default();
        let sampler =
            texture.sampler.map_or(Ok(&default), |index| index.pick(&self.document.samplers, "sampler"));
        let sampler = sampler.within(part)?;
        let moved = &usage.extensions.transform;
        // glTF turns the coordinates the other way round, as its v axis points down.
        let transform = Affine2::from_scale_angle_translation(
            moved.scale.map_or(Vec2::ONE, Vec2::from),
            -moved.rotation,
            moved.offset.into(),
        );
        if !transform.is_finite() {
            return Err("its transform is not finite".into()).within(part);
        }
        let how = Texture {
            image: 0,
            uv_set: moved.tex_coord.unwrap_or(usage.tex_coord).0 as u32,
            transform,
            wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| match code.0 {
                33071 => Wrap::Clamp,
                33648 => Wrap::Mirror,
                _ => Wrap::Repeat,
            }),
            nearest: sampler.mag_filter.0 == 9728,
            min_filter: Default::default(),
        };
        Ok(Some((self.textures.file(self.document, image).within(part)?, how)))
    }
}
