//! Pictures, held to a ray through each pixel in floating point.

use embedded_graphics::mock_display::MockDisplay;
use embedded_graphics::pixelcolor::{BinaryColor, Rgb565};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use ossicle::embedded::{Axes, Triangle};
use ossicle::fixed::types::I16F16;
use ossicle::{Axis, Error, Visibility};
use renderer::{Camera, Face, Lens, Scene, Strip, Vertex};

const SIDE: usize = 64;
const SCREEN: Rectangle = Rectangle::new(Point::zero(), Size::new_equal(SIDE as u32));
/// No lit colour is this bright, unless it was white.
const BLANK: u16 = u16::MAX;

/// Corners in pixels, with Y down and Z toward the viewer, and their colours.
type Shape = ([[f64; 3]; 3], [u16; 3]);

/// Hands `look` the scene of `shapes`, through a lens that makes a unit a pixel.
fn with_scene<T>(
    shapes: &[Shape],
    visibility: &[Visibility],
    look: impl FnOnce(Scene<'_>) -> T,
) -> T {
    let axes = [Axis::X, Axis::Y, Axis::Z].map(Axis::vector);
    let lens = Lens::new(
        axes,
        Vertex::default(),
        Point::zero(),
        I16F16::from_num(512),
        512,
    );
    let corners = shapes.iter().flat_map(|shape| shape.0);
    let mut vertices = Vec::from_iter(corners.map(|[x, y, z]| [x, -y, z].map(I16F16::from_num)));
    let triangle = |(bone, shape): (u16, &Shape)| Triangle {
        corners: [0, 1, 2].map(|it| 3 * bone + it),
        colors: shape.1,
        bone,
    };
    let triangles = Vec::from_iter((0..).zip(shapes).map(triangle));
    let mut faces = vec![Face::default(); shapes.len()];
    look(Scene::new(&lens, &mut vertices, &triangles, visibility, &mut faces).unwrap())
}

fn draw(shapes: &[Shape], visibility: &[Visibility], strip_rows: usize) -> Vec<u16> {
    let mut pixels = vec![BLANK; SIDE * SIDE];
    with_scene(shapes, visibility, |scene| {
        for (top, colors) in (0..)
            .step_by(strip_rows)
            .zip(pixels.chunks_mut(SIDE * strip_rows))
        {
            let area = Rectangle::new(
                Point::new(0, top),
                Size::new(SIDE as u32, (colors.len() / SIDE) as u32),
            );
            scene.draw(&mut Strip::new(area, colors, &mut [0; SIDE * SIDE]).unwrap());
        }
    });
    pixels
}

fn channels(color: u16) -> [f64; 3] {
    [color >> 11, color >> 5 & 63, color & 31].map(f64::from)
}

/// Each corner's share at a pixel's centre, and how many pixels that is inside the triangle.
fn hit([a, b, c]: [[f64; 3]; 3], pixel: usize) -> ([f64; 3], f64) {
    let (x, y) = ((pixel % SIDE) as f64 + 0.5, (pixel / SIDE) as f64 + 0.5);
    let sides = [(b, c), (c, a), (a, b)];
    let areas = sides.map(|(p, q)| (q[1] - p[1]) * (x - p[0]) - (q[0] - p[0]) * (y - p[1]));
    let distances = sides
        .iter()
        .zip(areas)
        .map(|((p, q), area)| area / (q[0] - p[0]).hypot(q[1] - p[1]));
    (
        areas.map(|area| area / areas.iter().sum::<f64>()),
        distances.fold(f64::MAX, f64::min),
    )
}

fn brightness([a, b, c]: [[f64; 3]; 3]) -> f64 {
    let [u, v] = [b, c].map(|p| [p[0] - a[0], a[1] - p[1], p[2] - a[2]]);
    let [x, y, z] = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
    ((179.0 + (-42.0 * x + 58.0 * y + 62.0 * z) / x.hypot(y).hypot(z)) / 256.0).min(1.0)
}

fn random_shape(random: &mut fastrand::Rng, spread: i32) -> Shape {
    let centre = [(); 3].map(|()| random.i32(0..16 * SIDE as i32));
    let corners = [(); 3].map(|()| {
        centre.map(|part| f64::from(part + random.i32(-16 * spread..16 * spread)) / 16.0)
    });
    let colors = [(); 3].map(|()| random.u16(..BLANK) & !1);
    (
        corners,
        if random.bool() {
            colors
        } else {
            [colors[0]; 3]
        },
    )
}

#[test]
fn each_pixel_has_the_lit_colour_of_the_nearest_triangle_that_faces_the_viewer() {
    let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
    for spread in [6, 20, 60, 200].repeat(8) {
        let shapes = [(); 8].map(|()| random_shape(&mut random, spread));
        for (pixel, &found) in draw(&shapes, &[], 7).iter().enumerate() {
            let mix = |shares: [f64; 3], values: [f64; 3]| {
                (0..3).map(|it| shares[it] * values[it]).sum::<f64>()
            };
            let hits = shapes.iter().map(|shape| (hit(shape.0, pixel), shape));
            let mut hits = Vec::from_iter(hits.filter(|((_, inside), _)| *inside > -0.01).map(
                |((shares, inside), shape)| {
                    (
                        mix(shares, shape.0.map(|corner| corner[2])),
                        shares,
                        inside,
                        shape,
                    )
                },
            ));
            hits.sort_by(|a, b| b.0.total_cmp(&a.0));
            let Some(&(depth, shares, _, (corners, colors))) = hits.first() else {
                assert_eq!(found, BLANK, "pixel {pixel} of {shapes:?}");
                continue;
            };
            // On an edge, in a sliver or where two triangles cross, either answer would do.
            if hits.iter().any(|hit| hit.2 < 0.25)
                || hits.get(1).is_some_and(|next| depth - next.0 < 1.0)
            {
                continue;
            }
            for (channel, found) in channels(found).into_iter().enumerate() {
                let due = mix(shares, colors.map(|color| channels(color)[channel]))
                    * brightness(*corners);
                assert!(
                    (found - due).abs() < 1.5,
                    "{found} for {due} at pixel {pixel} of {shapes:?}"
                );
            }
            compared += 1;
        }
    }
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn the_height_of_the_strips_changes_no_pixel() {
    let mut random = fastrand::Rng::with_seed(2);
    let shapes = Vec::from_iter(
        [3, 30, 300]
            .repeat(40)
            .into_iter()
            .map(|spread| random_shape(&mut random, spread)),
    );
    for rows in [1, 5, 24] {
        assert!(
            draw(&shapes, &[], rows) == draw(&shapes, &[], SIDE),
            "{rows} rows"
        );
    }
}

#[test]
fn neighbours_leave_no_gap_and_share_no_pixel() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        // A fan around a pixel's centre or near it, out past the screen.
        let hub = [(); 3].map(|()| f64::from(random.u8(1..127)) / 2.0);
        let rim = [
            [-9.5, -9.5],
            [-9.5, 31.5],
            [-9.5, 80.5],
            [80.5, 80.5],
            [80.5, 80.0],
            [80.5, -9.5],
            [-9.5, -9.5],
        ];
        let mut counts = [0; SIDE * SIDE];
        for side in rim.windows(2) {
            let corners = [
                hub,
                [side[0][0], side[0][1], 0.0],
                [side[1][0], side[1][1], 0.0],
            ];
            for (count, color) in counts.iter_mut().zip(draw(&[(corners, [0; 3])], &[], 16)) {
                *count += u8::from(color != BLANK);
            }
        }
        assert!(counts == [1; SIDE * SIDE], "around {hub:?}");
    }
}

#[test]
fn a_sliver_keeps_to_the_colours_of_its_corners() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let (mut corners, _) = random_shape(&mut random, 100);
        corners[2] = corners[1].map(|part| part + f64::from(random.i8(-24..24)) / 16.0);
        // Red alone: a value that left its range would come round as bright, or spill into blue.
        let pixels = draw(&[(corners, [0, 0, 20 << 11])], &[], SIDE);
        assert!(
            pixels
                .iter()
                .all(|&color| color == BLANK || color & 0x7FF == 0 && color >> 11 <= 20),
            "{corners:?}"
        );
    }
}

const CORNER: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, 40.0, 0.0], [40.0, 0.0, 0.0]];

#[test]
fn a_hidden_bone_is_not_drawn() {
    let first_pixel = |visibility| draw(&[(CORNER, [0; 3])], &[visibility], SIDE)[0];
    assert_eq!(
        [Visibility::Visible, Visibility::Hidden].map(first_pixel),
        [0, BLANK]
    );
}

#[test]
fn dithering_lights_more_pixels_for_a_brighter_colour_and_outlines_black() {
    let lit = |color: Rgb565| {
        let (mut display, mut colors, mut depths) =
            (MockDisplay::new(), [0; SIDE * SIDE], [0; SIDE * SIDE]);
        let mut strip = Strip::new(SCREEN, &mut colors, &mut depths).unwrap();
        with_scene(&[(CORNER, [color.into_storage(); 3])], &[], |scene| {
            scene.draw(&mut strip)
        });
        let Ok(()) = strip.dither(&mut display);
        SCREEN
            .points()
            .filter(|&point| display.get_pixel(point) == Some(BinaryColor::On))
            .count()
    };
    let [black, grey, white] = [Rgb565::BLACK, Rgb565::new(16, 32, 16), Rgb565::WHITE].map(lit);
    // Of its 780 pixels.
    assert!(
        (39..120).contains(&black) && (350..500).contains(&grey) && white > 700,
        "{black} {grey} {white}"
    );
}

#[test]
fn a_short_buffer_and_a_missing_vertex_are_errors() {
    let too_small = |needed| Some(Error::BufferTooSmall { needed });
    assert_eq!(
        Strip::new(SCREEN, &mut [0; 4096], &mut [0; 4095]).err(),
        too_small(4096)
    );
    let lens = Camera::new(Axes::new(Axis::Y, Axis::Z, I16F16::ONE)).lens(SCREEN);
    let triangles = [Triangle {
        corners: [0, 0, 1],
        colors: [0; 3],
        bone: 0,
    }];
    let scene = |faces: &mut [Face]| {
        Scene::new(&lens, &mut [Vertex::default()], &triangles, &[], faces).err()
    };
    assert_eq!(
        [scene(&mut []), scene(&mut [Face::default()])],
        [too_small(1), Some(Error::BadIndex)]
    );
}

#[test]
fn the_camera_keeps_a_figure_of_any_size_in_view_and_upright() {
    for (up, forward) in [
        (Axis::Y, Axis::Z),
        (Axis::MinusY, Axis::MinusZ),
        (Axis::Z, Axis::MinusY),
    ] {
        for size in [0.02, 7.0, 16_000.0] {
            let mut camera = Camera::new(Axes::new(up, forward, I16F16::ONE));
            let along = |axis: Axis, length: f64| {
                axis.vector()
                    .map(|part| part * I16F16::from_num(length * size))
            };
            let figure = [
                along(up, 1.0),
                along(forward, 0.3),
                along(Axis::X, 0.3),
                along(Axis::X, -0.3),
            ];
            for _ in 0..20 {
                camera.follow(&figure, 500_000);
                let [head, toe, left, right] =
                    figure.map(|vertex| camera.lens(SCREEN).see(&vertex));
                assert!(
                    [head, toe, left, right]
                        .iter()
                        .all(|&point| SCREEN.contains(point)),
                    "{up:?} {size}"
                );
                assert!(
                    toe.y - head.y > 44 && left.x > right.x,
                    "{up:?} {size}: {head} {toe} {left} {right}"
                );
            }
        }
    }
}
