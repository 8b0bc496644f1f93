#include "backend.h"

VkResult yv_new_shader(yv_device *d, const void *code, size_t bytes, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = code};
    return d->CreateShaderModule(d->handle, &info, NULL, module);
}

void yv_destroy_shaders(yv_device *d, const yv_pipeline_desc *desc) {
    d->DestroyShaderModule(d->handle, desc->compute, NULL);
    d->DestroyShaderModule(d->handle, desc->vertex, NULL);
    d->DestroyShaderModule(d->handle, desc->fragment, NULL);
}

static VkResult build_layout(yv_device *d, yv_object *o, const yv_pipeline_desc *desc) {
    VkDescriptorSetLayoutBinding bindings[YV_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < desc->binding_count; i++) {
        o->descriptors[i] = desc->descriptors[i];
        if (o->descriptors[i] == VK_DESCRIPTOR_TYPE_MAX_ENUM) continue;
        bindings[count++] = (VkDescriptorSetLayoutBinding){i, o->descriptors[i], 1, o->stages};
    }
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = count,
        .pBindings = bindings,
    };
    TRY(d->CreateDescriptorSetLayout(d->handle, &set, NULL, &o->set_layout));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &o->set_layout,
        .pushConstantRangeCount = desc->push_bytes > 0,
        .pPushConstantRanges = &(VkPushConstantRange){o->stages, 0, desc->push_bytes},
    };
    return d->CreatePipelineLayout(d->handle, &layout, NULL, &o->layout);
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, VkShaderModule module,
                                             const VkSpecializationInfo *constants) {
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .module = module,
        .pName = "main",
        .pSpecializationInfo = constants->mapEntryCount ? constants : NULL,
    };
}

static VkResult build_compute(yv_device *d, yv_object *o, const yv_pipeline_desc *desc, const VkSpecializationInfo *constants) {
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, desc->compute, constants),
        .layout = o->layout,
    };
    return d->CreateComputePipelines(d->handle, d->cache, 1, &info, NULL, &o->pipeline);
}

static VkResult build_graphics(yv_device *d, yv_object *o, const yv_pipeline_desc *desc, const VkSpecializationInfo *constants) {
    uint32_t colour_count = desc->colour != VK_FORMAT_UNDEFINED;
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .colorAttachmentCount = colour_count,
            .pColorAttachmentFormats = &desc->colour,
            .depthAttachmentFormat = desc->depth,
        },
        .stageCount = desc->fragment ? 2 : 1,
        .pStages = (VkPipelineShaderStageCreateInfo[]){
            stage(VK_SHADER_STAGE_VERTEX_BIT, desc->vertex, constants),
            stage(VK_SHADER_STAGE_FRAGMENT_BIT, desc->fragment, constants),
        },
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = desc->input_count > 0,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = desc->stride},
            .vertexAttributeDescriptionCount = desc->input_count,
            .pVertexAttributeDescriptions = desc->inputs,
        },
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        },
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .scissorCount = 1,
        },
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .cullMode = desc->cull,
            .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
            .lineWidth = 1,
        },
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        },
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = desc->depth != VK_FORMAT_UNDEFINED,
            .depthWriteEnable = desc->depth_write,
            .depthCompareOp = desc->compare,
        },
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = colour_count,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){
                .blendEnable = desc->blend,
                .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                                  VK_COLOR_COMPONENT_A_BIT,
            },
        },
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = 2,
            .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
        },
        .layout = o->layout,
    };
    return d->CreateGraphicsPipelines(d->handle, d->cache, 1, &info, NULL, &o->pipeline);
}

yv_made yv_new_pipeline(yv_device *d, const yv_pipeline_desc *desc, const uint32_t *constants, uint32_t constant_count) {
    VkSpecializationMapEntry entries[constant_count + 1];
    for (uint32_t i = 0; i < constant_count; i++) entries[i] = (VkSpecializationMapEntry){i, i * sizeof *constants, sizeof *constants};
    VkSpecializationInfo specialisation = {constant_count, entries, constant_count * sizeof *constants, constants};

    yv_object o = {
        .bind_point = desc->compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        .stages = desc->compute ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
    };
    VkResult result = build_layout(d, &o, desc);
    if (result >= 0) result = (desc->compute ? build_compute : build_graphics)(d, &o, desc, &specialisation);
    return yv_finish_object(d, &o, result);
}
