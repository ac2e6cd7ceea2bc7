// Writes the rows of instances and cells that changed since the last frame (src/render/tables/edits.rs).
#version 460

layout(local_size_x = 64) in;

struct Edit {
    uvec4 rows[3];
    uint index;
    uint number; // of an instance in the scene
    uint is_cell;
    uint change; // only the CPU uses it
};

layout(set = 1, binding = 0) writeonly restrict buffer Cells { uvec4 cell_rows[]; };
layout(set = 1, binding = 2) writeonly restrict buffer Instances { uvec4 instance_rows[]; };
layout(set = 1, binding = 4) writeonly restrict buffer InstanceNumbers { uint instance_numbers[]; };
layout(set = 2, binding = 17) readonly restrict buffer Edits { Edit edits[]; };
layout(push_constant) uniform Work { uint edit_count; };

void main() {
    if (gl_GlobalInvocationID.x >= edit_count) return;
    Edit edit = edits[gl_GlobalInvocationID.x];
    if (edit.is_cell != 0) {
        for (uint row = 0; row < 2; row++) cell_rows[2 * edit.index + row] = edit.rows[row];
    } else {
        for (uint row = 0; row < 3; row++) instance_rows[3 * edit.index + row] = edit.rows[row];
        instance_numbers[edit.index] = edit.number;
    }
}
