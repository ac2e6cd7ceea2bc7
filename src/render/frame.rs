//! The frame: which passes run, in which order.

use super::plan::{Plan, Round, Work};
use super::queues;
use super::rounds::{Phase, Routine, in_rows};
use super::shaders::Shader;
use super::variant::{Target, Variant, feature};
use super::{RenderOptions, Show};

/// The threads of `clear.comp` and `flakes.comp`, and the pixels that each thread of the first clears.
const THREADS: u32 = 64;
const CLEAR_STRIDES: u32 = 8;

/// What decides the passes of one frame.
pub(super) struct Frame<'a> {
    pub options: &'a RenderOptions,
    pub routine: Routine,
    pub size: [u32; 2],
    /// Of the visibility buffer.
    pub layers: u32,
    pub map_side: u32,
    /// A bit for each view whose cascade must be drawn anew.
    pub stale_shelter_views: u32,
    pub stale_sun_views: u32,
    pub edit_count: u32,
    pub user_shader_count: u32,
    /// In each of the three boxes.
    pub flake_count: u32,
    pub is_in_motion: bool,
}

impl Frame<'_> {
    pub fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        self.edit_tables(&mut plan);
        self.draw_maps(&mut plan, Target::Shelter, self.stale_shelter_views);
        self.draw_maps(&mut plan, Target::Sun, self.stale_sun_views);
        self.clear(&mut plan);
        if self.options.optimizations.occlusion_culling {
            self.draw(&mut plan, Phase::Early);
            self.depth_pyramid(&mut plan);
            self.draw(&mut plan, Phase::Late);
        } else {
            self.draw(&mut plan, Phase::Only);
        }
        self.snow_body(&mut plan);
        self.shade(&mut plan);
        self.flakes(&mut plan);
        self.resolve(&mut plan);
        plan
    }

    fn variant(&self) -> Variant {
        self.routine.variant
    }

    fn has_blending(&self) -> bool {
        self.variant().features & feature::BLENDING != 0
    }

    fn cover_picture(&self, [width, height]: [u32; 2]) -> Work {
        Work::Groups([self.size[0].div_ceil(width), self.size[1].div_ceil(height), 1])
    }

    fn edit_tables(&self, plan: &mut Plan) {
        if self.edit_count > 0 {
            let (count, groups) =
                (Round { number: self.edit_count, ..Round::default() }, self.edit_count.div_ceil(THREADS));
            plan.add(
                c"edit instances",
                self.variant().of(Shader::EditTables),
                count,
                Work::Groups([groups, 1, 1]),
            );
        }
    }

    fn draw_maps(&self, plan: &mut Plan, target: Target, views: u32) {
        if views != 0 {
            let groups =
                Work::Groups([self.map_side / THREADS, self.map_side / CLEAR_STRIDES, views.count_ones()]);
            plan.add(
                c"clear",
                Variant { target, ..self.variant() }.of(Shader::Clear),
                Round { views, ..Round::default() },
                groups,
            );
            self.routine.draw(plan, target, views, [self.map_side; 2], Phase::Only);
        }
    }

    fn clear(&self, plan: &mut Plan) {
        let groups = (self.size[0] * self.size[1] * self.layers).div_ceil(THREADS * CLEAR_STRIDES);
        plan.add(c"clear", self.variant().of(Shader::Clear), Round::default(), in_rows(groups));
    }

    fn draw(&self, plan: &mut Plan, phase: Phase) {
        self.routine.draw(plan, Target::Camera, 1, self.size, phase);
    }

    fn depth_pyramid(&self, plan: &mut Plan) {
        plan.add(
            c"depth pyramid",
            self.variant().of(Shader::DepthPyramid),
            Round::default(),
            self.cover_picture([64, 64]),
        );
    }

    fn snow_body(&self, plan: &mut Plan) {
        if self.routine.camera_sees_caps {
            let blocks = self.cover_picture([8, self.variant().lanes() / 8]);
            plan.add(c"snow body", self.variant().of(Shader::SnowBody), Round::default(), blocks);
        }
    }

    /// Shades the opaque layer, then lays the blended one over it.
    fn shade(&self, plan: &mut Plan) {
        for step in 0..=self.has_blending().into() {
            let (variant, round) =
                (Variant { step, ..self.variant() }, Round { number: plan.rounds, ..Round::default() });
            plan.add(
                c"shade",
                variant.of(Shader::Shade),
                round,
                self.cover_picture([8, variant.lanes() / 8]),
            );
            if self.user_shader_count > 0 {
                plan.shading_rounds.push(round.number);
                plan.rounds += queues::ALL.div_ceil(queues::IN_ROUND) as u32;
            }
            for shader in 0..self.user_shader_count {
                let pixels = Work::Queue(queues::IN_ROUND + shader as usize);
                plan.add(
                    c"user shaders",
                    variant.of(Shader::User(shader)),
                    Round { phase: shader, ..round },
                    pixels,
                );
            }
        }
    }

    fn flakes(&self, plan: &mut Plan) {
        if self.flake_count > 0 {
            // A GPU would stand idle while single threads finish the nearest, largest flakes.
            let stripes = if self.variant().is_software { 1 } else { 6 };
            let groups = Work::Groups([self.flake_count.div_ceil(THREADS), 3, stripes]);
            plan.add(c"flakes", self.variant().of(Shader::Flakes), Round::default(), groups);
        }
    }

    /// Plain pictures are finished by shading; `NEEDS_RESOLVE` in `picture.glsl` agrees.
    fn resolve(&self, plan: &mut Plan) {
        let is_data = matches!(self.options.show, Show::Snow | Show::Normal);
        if self.options.is_full() || (self.has_blending() && !is_data) {
            let variant = Variant { step: self.is_in_motion.into(), ..self.variant() };
            plan.add(c"resolve", variant.of(Shader::Resolve), Round::default(), self.cover_picture([8, 8]));
        }
    }
}
