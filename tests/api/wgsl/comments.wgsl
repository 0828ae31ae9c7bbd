// A header.

/* A block /* with another in it */ that goes on. */
enable f16; // Dropped, but not its comment.

/**
   * Lit from above.
   */
struct Light { // After the brace.
    /// In world space.
    position: vec3f, // Trailing.

    /* Before. */ power: f32, /* After. */
    // The last word.
}

@group(0) // Between attributes.
@binding(0) var<uniform> light: Light;

const KERNEL = array<f32, 3>(
    0.250, // left
    .5,    // middle
    // right
    25e-2
);

fn shade(
    normal: vec3f, // Of length 1.
    // How much is lost.
    /* 0 to 1 */ loss: f32
) -> f32 {


    let facing = dot(normal, /* towards */ light.position) // First,
        * light.power // then,
        // and last.
        * (1. - loss);
    if facing < 0 { // Behind.
        return // Never alone on its line.
            0;
    }
    // Before `else`.
    else if (facing > 1) { return 1; }
    switch u32(facing) {
        // The usual.
        case 0u, 1u: { /* Nothing. */ } // After a clause.
        default {}
    }
    return max(
        facing, // Usually.
        KERNEL[0] // At least.
        // Nothing follows.
    );
    // Out of reach.
}

fn nothing(/* No parameters. */) {}
// The end.
