//! The easy front: a world, a view of it, and command buffers to draw it with.

use super::frame_info::Output;
use super::options::{Raster, RenderOptions};
use super::passes::pick::Pick;
use super::report::FrameReport;
use super::snow_query::SnowSample;
use super::still::{Still, read_linear};
use super::submitter::Submitter;
use super::survey::{Survey, blind_view};
use super::view::View;
use super::view_camera::ViewCamera;
use super::world::{Extras, InstanceId, World};
use crate::bake::Chunk;
use crate::scene::Image;
use crate::{Camera, Error, Gpu, Instance, LinearImage, Result, Scene, Settings};
use glam::{Affine3, DVec2, DVec3, Vec3};
use std::path::PathBuf;
use std::task::Poll;

/// Draws one [`World`] on one device.
pub struct Renderer {
    // Dropped first, which waits for the GPU.
    submitter: Submitter,
    world: World,
    pub(super) view: View,
    /// It answers [`snow_at`](Self::snow_at), and keeps the tiles of snow that have been asked about.
    blind_view: Option<View>,
}

impl Renderer {
    /// Builds the scene's levels of detail, impostors and snow caps, and uploads them.
    pub fn new(gpu: &Gpu, scene: Scene, options: RenderOptions) -> Result<Self> {
        Self::with_world(gpu, scene, options, World::with_extras)
    }

    /// For a window, which shows the scene as it arrives.
    #[cfg(feature = "window")]
    pub(crate) fn arriving(gpu: &Gpu, scene: Scene, options: RenderOptions) -> Result<Self> {
        Self::with_world(gpu, scene, options, World::arriving)
    }

    fn with_world(
        gpu: &Gpu,
        scene: Scene,
        options: RenderOptions,
        make_world: fn(&Gpu, Scene, Extras) -> Result<World>,
    ) -> Result<Self> {
        let view = View::new(options)?;
        let extras = view.extras(&scene, true);
        let world = make_world(gpu, scene, extras)?;
        Ok(Self { submitter: Submitter::new(gpu)?, world, view, blind_view: None })
    }

    /// What is drawn.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// For adding and removing meshes, materials, textures and instances between frames.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The view that [`draw`](Self::draw) draws, as for a [`View::pick`] that does not wait.
    pub fn view_mut(&mut self) -> &mut View {
        &mut self.view
    }

    /// The scene, with every change made to the world.
    pub fn scene(&self) -> &Scene {
        self.world.scene()
    }

    /// Short for [`World::settings_mut`].
    pub fn settings_mut(&mut self) -> &mut Settings {
        self.world.settings_mut()
    }

    /// Short for [`World::add_instance`].
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId> {
        self.world.add_instance(instance)
    }

    /// Short for [`World::move_instance`].
    #[inline]
    pub fn move_instance(&mut self, id: InstanceId, scene_from_mesh: Affine3) -> Result<()> {
        self.world.move_instance(id, scene_from_mesh)
    }

    /// Short for [`World::remove_instance`].
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<()> {
        self.world.remove_instance(id)
    }

    /// Short for [`World::shader_files`].
    pub fn shader_files(&self) -> &[PathBuf] {
        self.world.shader_files()
    }

    /// Short for [`World::reload_shaders`].
    pub fn reload_shaders(&mut self) -> Result<()> {
        self.world.reload_shaders()
    }

    /// How it draws.
    pub fn options(&self) -> &RenderOptions {
        self.view.options()
    }

    /// Changes how it draws, from the next frame on.
    pub fn set_options(&mut self, options: RenderOptions) -> Result<()> {
        self.view.set_options(options)
    }

    /// The rasteriser in use: never [`Raster::Auto`].
    pub fn raster(&self) -> Raster {
        self.options().raster.on(self.world.gpu().info().kind)
    }

    /// Draws a finished picture at `time` seconds. It keeps no history, so any frame of a sequence
    /// comes out the same on its own.
    pub fn render(&mut self, camera: &Camera, time: f64) -> Result<Image> {
        self.still(camera, time).srgb()
    }

    /// The same in linear light, with depth, normals and snow.
    pub fn render_linear(&mut self, camera: &Camera, time: f64) -> Result<LinearImage> {
        self.still(camera, time).linear()
    }

    fn still<'a>(&'a mut self, camera: &'a Camera, time: f64) -> Still<'a> {
        Still { submitter: &mut self.submitter, world: &mut self.world, view: &mut self.view, camera, time }
    }

    /// Queues a real-time frame at `time` seconds, and returns. Two frames can be in flight.
    /// Anti-aliasing, shadows and shelter build on the frames before.
    pub fn draw(&mut self, camera: &Camera, time: f64) -> Result<()> {
        let request = self.view.real_time_frame(camera.into(), time, Output::Srgb);
        self.submitter.draw(&mut self.world, &mut self.view, &request).map(drop)
    }

    /// As [`draw`](Self::draw), but waits for the frame and returns its linear light, in place of a picture.
    pub fn draw_linear(&mut self, camera: &Camera, time: f64) -> Result<LinearImage> {
        let request = self.view.real_time_frame(camera.into(), time, Output::LinearWithGeometry);
        let geometry = self.submitter.draw(&mut self.world, &mut self.view, &request)?.geometry;
        let pixels = read_linear(&mut self.submitter, &self.view, geometry)?;
        Ok(LinearImage { size: self.options().size, pixels })
    }

    /// As [`draw`](Self::draw), for another view of this world, such as a map or a second window.
    pub fn draw_view(&mut self, view: &mut View, camera: impl Into<ViewCamera>, time: f64) -> Result<()> {
        let request = view.real_time_frame(camera.into(), time, Output::Srgb);
        self.submitter.draw(&mut self.world, view, &request).map(drop)
    }

    /// Waits for all queued frames.
    pub fn finish(&mut self) -> Result<()> {
        self.submitter.finish()
    }

    /// The last frame drawn. It waits for that, and draws it again if it was incomplete.
    pub fn read_image(&mut self) -> Result<Image> {
        read_view(&mut self.submitter, &mut self.world, &mut self.view)
    }

    /// The same for another view.
    pub fn read_view(&mut self, view: &mut View) -> Result<Image> {
        read_view(&mut self.submitter, &mut self.world, view)
    }

    /// What a pixel of the last frame shows; `None` for the sky. It draws that frame again, and waits.
    /// [`View::pick`] does neither.
    pub fn pick(&mut self, pixel: [u32; 2]) -> Result<Option<Pick>> {
        let (last, _) = self.view.last_drawn()?;
        let request = self.view.real_time_frame(last.camera.clone(), last.time, Output::Srgb);
        loop {
            let pending = self.view.pick(pixel);
            self.submitter.draw(&mut self.world, &mut self.view, &request)?;
            self.finish()?;
            match pending.poll(&self.world) {
                _ if self.view.reports.has_overflowed() => continue,
                Poll::Ready(pick) => return Ok(pick),
                Poll::Pending => return Err(Error::Device("the pick could not be read back".into())),
            }
        }
    }

    /// The snow at or under each of these absolute positions at `time` seconds; `None` where no surface is.
    /// It waits for the GPU, which [`View::query_snow`] does not.
    pub fn snow_at(
        &mut self,
        points: impl IntoIterator<Item = impl Into<DVec3>>,
        time: f64,
    ) -> Result<Vec<Option<SnowSample>>> {
        let view = match &mut self.blind_view {
            Some(view) => view,
            empty => empty.insert(blind_view()?),
        };
        let pending = view.query_snow(points);
        // From beside the world and facing away, the camera costs nothing.
        let beside = self.world.scene().origin + self.world.bounds().max.max(Vec3::ZERO).as_dvec3();
        let eye = beside + f64::from(self.world.size());
        let request =
            view.real_time_frame((&Camera::look_at(eye, eye + DVec3::Y)).into(), time, Output::Srgb);
        self.submitter.wait_for_detail(&mut self.world, view, &request)?;
        loop {
            self.submitter.draw(&mut self.world, view, &request)?;
            self.submitter.finish()?;
            if let Poll::Ready(samples) = pending.poll() {
                return Ok(samples);
            }
        }
    }

    /// Calls `visit` with each chunk of the snow in `area`: the least and the greatest x and z, relative to the
    /// scene's origin.
    pub(crate) fn survey_snow(
        &mut self,
        area: [DVec2; 2],
        detail: f32,
        time: f64,
        visit: impl FnMut(Chunk) -> Result<()>,
    ) -> Result<()> {
        Survey { submitter: &mut self.submitter, world: &mut self.world, detail, time }.run(area, visit)
    }

    /// The frames that have finished since the last call, up to the latest 1,024. It never waits.
    pub fn take_reports(&mut self) -> Vec<FrameReport> {
        self.submitter.poll();
        self.view.take_reports()
    }

    /// Waits for the last frame, and draws it again if it lacks detail or overflows a queue.
    pub(crate) fn complete(&mut self) -> Result<()> {
        self.submitter.complete(&mut self.world, &mut self.view)
    }

    /// The same, without waiting for detail.
    #[cfg(feature = "window")]
    pub(crate) fn settle(&mut self) -> Result<()> {
        self.submitter.settle(&mut self.world, &mut self.view)
    }

    /// The image that the last frame is drawn into, whether or not the GPU has finished it.
    #[cfg(feature = "window")]
    pub(crate) fn picture(&self) -> Result<std::sync::Arc<crate::gpu::Image>> {
        self.view.picture().cloned()
    }
}

fn read_view(submitter: &mut Submitter, world: &mut World, view: &mut View) -> Result<Image> {
    submitter.complete(world, view)?;
    let (request, picture) = view.last_drawn()?;
    if request.output != Output::Srgb {
        return Err(Error::Input(
            "the last frame was drawn in linear light, and has no 8-bit picture".into(),
        ));
    }
    let [width, height] = picture.description().size;
    Ok(Image::from_raw(width, height, submitter.read(picture)?).unwrap_or_default())
}
