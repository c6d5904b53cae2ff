"""Each measure, the more basic first, with the repairs to try when it fails."""

from collections.abc import Callable, Iterator

from lighting.tools.check import light_repairs, normal_repairs, shading, surface, surface_repairs
from lighting.tools.check.fault import Fault, Measure
from lighting.tools.check.repair import Repair

Repairs = Callable[[Fault], Iterator[Repair]]  # those that change least come first

SURFACE: dict[Measure, Repairs] = {
    surface.matrices_are_filled: surface_repairs.empty_matrix,
    surface.attributes_are_fed: surface_repairs.unfed,
    surface.viewport_is_on_the_canvas: surface_repairs.viewport,
    surface.camera_is_sound: surface_repairs.camera,
    surface.buffers_are_read_rightly: surface_repairs.misread,
    surface.nearest_shows: surface_repairs.depth,
    surface.front_is_not_culled: surface_repairs.culling,
    surface.something_is_in_view: surface_repairs.out_of_view,
    surface.all_faces_are_drawn: surface_repairs.missing_faces,
    surface.normals_fit_their_faces: surface_repairs.normals_data,
}
SHADING: dict[Measure, Repairs] = {
    shading.something_is_lit: light_repairs.unlit,
    shading.normal_follows_the_object: normal_repairs.normal,
    shading.way_leads_to_one_place: normal_repairs.way,
    shading.light_stays_behind: normal_repairs.riding_light,
    shading.bulb_lights_the_side_towards_it: light_repairs.reversed_light,
    shading.light_reaches_what_shows: light_repairs.reversed_light,
    shading.cosine_is_taken: light_repairs.not_unit,
    shading.interpolation_keeps_the_cosine: light_repairs.shortened,
    shading.colour_rises_with_the_cosine: light_repairs.response,
    shading.rise_shows: light_repairs.saturated,
    shading.alpha_is_left_alone: light_repairs.alpha,
}
MEASURES = SURFACE | SHADING
