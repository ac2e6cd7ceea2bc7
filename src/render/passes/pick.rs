//! Tells a caller what a pixel shows.

use super::blended::BlendedLayers;
use super::visibility::Visibility;
use crate::Result;
use crate::glsl::{self, PickedSurface};
use crate::gpu::{Program, Readback, Work};
use crate::locks::lock;
use crate::render::frame_info::{FrameInfo, PickAnswer, PickRequest};
use crate::render::recording::{CachedBuffer, Dispatch, Recorder};
use crate::render::shader::program;
use crate::render::world::{InstanceId, MaterialId, World};
use glam::{DVec3, UVec2, Vec3};
use std::sync::{Arc, Mutex};
use std::task::Poll;

/// The nearest surface in a pixel, glass included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The instance; for snow, the one that it lies on.
    pub instance: InstanceId,
    /// The material there.
    pub material: MaterialId,
    /// The point, in absolute coordinates.
    pub position: DVec3,
    /// The normal of the triangle, or of the snow, on the side that is seen.
    pub normal: Vec3,
    /// Whether the point is on the body of natural snow.
    pub is_snow: bool,
}

/// The answer to [`View::pick`](crate::View::pick), once its frame has finished.
#[derive(Default)]
pub struct PendingPick(Arc<Mutex<Option<PickAnswer>>>);

impl PendingPick {
    /// `Ready(None)` is the sky, a pixel outside the picture, or a surface that has been removed since.
    pub fn poll(&self, world: &World) -> Poll<Option<Pick>> {
        let answer = lock(&self.0);
        let Some(answer) = answer.as_ref() else { return Poll::Pending };
        let Some(readback) = &answer.surface else { return Poll::Ready(None) };
        let Some(surface) = readback.read(|surfaces: &[PickedSurface]| surfaces[0]) else {
            return Poll::Pending;
        };
        let pick = || {
            Some(Pick {
                instance: world.id_as_of(surface.instance, answer.generation)?,
                material: world.id_as_of(surface.material, answer.generation)?,
                position: answer.eye + surface.position.as_dvec3(),
                normal: surface.normal,
                is_snow: surface.is_snow != 0,
            })
        };
        Poll::Ready(pick())
    }

    pub(in crate::render) fn request(&self, pixel: UVec2) -> PickRequest {
        PickRequest { pixel, answer: self.0.clone() }
    }
}

pub(crate) struct PickPass {
    program: Arc<Program>,
    picked: CachedBuffer<PickedSurface>,
}

impl Default for PickPass {
    fn default() -> Self {
        Self { program: program!("passes/pick/pick.comp"), picked: CachedBuffer::default() }
    }
}

impl PickPass {
    pub(in crate::render) fn record(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        blended: &BlendedLayers,
    ) -> Result<()> {
        for PickRequest { pixel, answer } in &frame.picks {
            let is_inside = pixel.cmplt(frame.viewpoint.size).all();
            let surface =
                is_inside.then(|| self.pick(frame, recorder, visibility, blended, *pixel)).transpose()?;
            let eye = frame.world.scene().origin + frame.camera.eye;
            *lock(answer) = Some(PickAnswer { surface, eye, generation: frame.world.generation() });
        }
        Ok(())
    }

    fn pick(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        visibility: &Visibility,
        blended: &BlendedLayers,
        mut pixel: UVec2,
    ) -> Result<Arc<Readback>> {
        if frame.flips_rows() {
            pixel.y = frame.viewpoint.size.y - 1 - pixel.y;
        }
        let picked = self.picked.get(frame.gpu(), "picked surface", 1)?;
        let bindings = visibility.bindings.clone().and(&blended.bindings).with("picked", picked.whole());
        let constants = glsl::PickConstants { pixel: pixel.as_ivec2(), ..Default::default() };
        recorder
            .run(Dispatch::new(c"pick", &self.program, bindings).push(&constants), Work::Groups([1, 1, 1]));

        let readback = Readback::new(frame.gpu(), "picked surface read back", size_of::<PickedSurface>())?;
        let target = readback.clone();
        recorder.copy(c"pick", move |encoder| encoder.read_buffer(&picked.whole(), &target));
        Ok(readback)
    }
}
