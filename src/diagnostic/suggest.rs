//! Guesses at what an unknown name was meant to be.

/// The candidate nearest to `name`, if one is near enough to be a slip.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let allowed = name.len().div_ceil(4).min(3);
    if name.len() < 2 || name.len() > 64 {
        return None;
    }
    let lowercase = name.to_lowercase();
    let near = candidates.into_iter().filter_map(|candidate| {
        let candidate = candidate.as_ref();
        if candidate == name || candidate.len().abs_diff(name.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&lowercase, &candidate.to_lowercase());
        (distance <= allowed).then(|| (distance, candidate.to_owned()))
    });
    near.min().map(|(_, candidate)| candidate)
}

/// Our spelling of a GLSL or HLSL function or type.
pub fn our_spelling(name: &str) -> Option<String> {
    let fixed = match name {
        "lerp" => "mix",
        "frac" => "fract",
        "rsqrt" | "inversesqrt" => "inverseSqrt",
        "mad" => "fma",
        "faceforward" => "faceForward",
        "roundEven" => "round",
        "ddx" | "dFdx" => "dpdx",
        "ddy" | "dFdy" => "dpdy",
        "ddx_fine" | "dFdxFine" => "dpdxFine",
        "ddy_fine" | "dFdyFine" => "dpdyFine",
        "ddx_coarse" | "dFdxCoarse" => "dpdxCoarse",
        "ddy_coarse" | "dFdyCoarse" => "dpdyCoarse",
        "texture" | "texture2D" | "tex2D" => "textureSample",
        "textureLod" | "tex2Dlod" => "textureSampleLevel",
        "textureGrad" => "textureSampleGrad",
        "texelFetch" | "imageLoad" => "textureLoad",
        "imageStore" => "textureStore",
        "textureSize" | "imageSize" => "textureDimensions",
        "bitCount" | "countbits" => "countOneBits",
        "bitfieldReverse" | "reversebits" => "reverseBits",
        "bitfieldExtract" => "extractBits",
        "bitfieldInsert" => "insertBits",
        "findMSB" | "firstbithigh" => "firstLeadingBit",
        "findLSB" | "firstbitlow" => "firstTrailingBit",
        "floatBitsToUint" | "asuint" => "bitcast<u32>",
        "floatBitsToInt" | "asint" => "bitcast<i32>",
        "uintBitsToFloat" | "intBitsToFloat" | "asfloat" => "bitcast<f32>",
        "packUnorm4x8" => "pack4x8unorm",
        "unpackUnorm4x8" => "unpack4x8unorm",
        "packHalf2x16" => "pack2x16float",
        "unpackHalf2x16" => "unpack2x16float",
        "barrier" | "GroupMemoryBarrierWithGroupSync" => "workgroupBarrier",
        "InterlockedAdd" => "atomicAdd",
        "float" => "f32",
        "half" => "f16",
        "int" => "i32",
        "uint" => "u32",
        "sampler2D" | "Texture2D" => "texture_2d<f32>",
        "samplerCube" | "TextureCube" => "texture_cube<f32>",
        "SamplerState" => "sampler",
        "Array" | "ReadonlyArray" => "array",
        _ => return vector_spelling(name),
    };
    Some(fixed.to_owned())
}

fn vector_spelling(name: &str) -> Option<String> {
    let (stem, size) = name.split_at(name.find(['2', '3', '4'])?);
    let suffix = match stem {
        "float" => "",
        "half" => "h",
        "int" | "ivec" => "i",
        "uint" | "uvec" => "u",
        "bool" | "bvec" => "b",
        _ => return None,
    };
    match size.as_bytes() {
        [_] => Some(format!("vec{size}{suffix}")),
        [_, b'x', b'2'..=b'4'] if stem == "float" => Some(format!("mat{size}")),
        _ => None,
    }
}

/// What to write for a GLSL or HLSL name that has no one-word translation.
pub fn rewrite_advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "mul" => "multiply with `*`: `matrix * vector`",
        "Array" => "write a list, `array<f32, 8>()` for zeros, or `fill<f32, 8>(value)`",
        "fmod" => "write `x % y`",
        "clip" => "write `if (x < 0.) { discard; }`",
        "lessThan" | "greaterThan" | "equal" | "notEqual" => "compare vectors with `<`, `>`, `===`",
        "gl_FragCoord" => "take a parameter of type `builtin<\"position\">`",
        "gl_VertexID" | "gl_VertexIndex" => "take a parameter of type `builtin<\"vertex_index\">`",
        "gl_GlobalInvocationID" => "take a parameter of type `builtin<\"global_invocation_id\">`",
        "gl_Position" | "gl_FragColor" => "return the value from the entry point",
        "Partial" | "Required" | "Pick" | "Omit" => "there are no mapped types; declare the interface that you mean",
        "Map" | "Set" | "WeakMap" | "WeakSet" => "a shader has no heap; use an array, or a `Record` with fixed keys",
        "Object" => "name the fields one by one, or assign a whole object",
        "Float32Array" | "Float64Array" | "Int32Array" | "Uint32Array" | "Uint8Array" | "Uint16Array" => {
            "a shader has no typed arrays; write a list, `array<f32, 8>()` for zeros, or the type `f32[]`"
        }
        _ => return None,
    })
}
