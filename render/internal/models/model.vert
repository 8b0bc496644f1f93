#version 460
// Poses a vertex, for the eye's view or for the light's.
#include "terrain/view.glsl"
#include "models/model.glsl"

// The twins of vertex, jointData and viewsData.
struct Vertex {
    vec3 position;
    uint joints;
    vec3 normal;
    uint weights;
};
struct Joint { mat3x4 now, before; };

layout(std430, binding = 0) readonly buffer Views { View view, previous; };
layout(std430, binding = 1) readonly buffer Vertices { Vertex vertices[]; };
layout(std430, binding = 2) readonly buffer UVs { vec2 uvs[]; };
layout(std430, binding = 3) readonly buffer Joints { Joint joints[]; };

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 position;
layout(location = 3) out vec3 previousClip;

void main() {
    Vertex v = vertices[gl_VertexIndex];
    vec4 weights = unpackUnorm4x8(v.weights);
    weights /= dot(weights, vec4(1.0));
    mat3x4 now = mat3x4(0.0), before = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        Joint joint = joints[draw.firstJoint + uint(gl_InstanceIndex) * draw.jointCount + (v.joints >> 8 * i & 255u)];
        now += joint.now * weights[i];
        before += joint.before * weights[i];
    }
    uv = uvs[draw.firstUV + gl_VertexIndex];
    position = vec4(v.position, 1.0) * now;
    // Cofactors keep a normal upright on a stretched surface.
    normal = v.normal * mat3(cross(now[1].xyz, now[2].xyz), cross(now[2].xyz, now[0].xyz), cross(now[0].xyz, now[1].xyz));
    previousClip = toClip(previous, vec4(v.position, 1.0) * before) / vec3(view.width, view.height, 1.0);

    vec3 clip = toClip(view, position);
    bool ortho = isOrthographic(view);
    float w = ortho ? 1.0 : clip.z, depth = ortho ? depthOf(view, dot(position - view.corner, view.forward)) : NEAR;
    gl_Position = vec4((clip.xy - draw.corner * w) * 2.0 / draw.size - w, depth, w);
}
