#include <string.h>

#include "backend.h"

typedef struct {
    yv_device *d;
    VkCommandBuffer cmd;
    const yv_slot *slot;
    const yv_binding *bindings;
    const uint8_t *push;
    const yv_object *pipeline;
} replay;

static void barrier_to(yv_device *d, VkCommandBuffer cmd, VkPipelineStageFlags stages, VkAccessFlags access) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, access};
    d->CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void yv_barrier(yv_device *d, VkCommandBuffer cmd) {
    barrier_to(d, cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

// A texture enters the general layout in the first submission that uses it, and stays there.
static void lay_out(replay *r, uint64_t object) {
    yv_object *o = yv_object_of(object);
    if (!o || !o->image || o->laid_out) return;
    o->laid_out = true;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = o->image,
        .subresourceRange = o->range,
    };
    r->d->CmdPipelineBarrier(r->cmd, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0,
                             NULL, 1, &barrier);
}

static void copy_texels(replay *r, const yv_command *c, const yv_object *texture, const yv_object *buffer) {
    uint32_t z = c->args[3], depth = c->args[6];
    VkBufferImageCopy copy = {
        .bufferOffset = c->bytes[1],
        .imageSubresource = {texture->range.aspectMask, c->args[0], texture->volume ? 0 : z, texture->volume ? 1 : depth},
        .imageOffset = {c->args[1], c->args[2], texture->volume ? z : 0},
        .imageExtent = {c->args[4], c->args[5], texture->volume ? depth : 1},
    };
    if (c->kind == OP_COPY_TO_TEXTURE) {
        r->d->CmdCopyBufferToImage(r->cmd, buffer->buffer, texture->image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    } else {
        r->d->CmdCopyImageToBuffer(r->cmd, texture->image, VK_IMAGE_LAYOUT_GENERAL, buffer->buffer, 1, &copy);
    }
}

static VkClearValue clear_value(const uint32_t *bits, size_t channels) {
    VkClearValue value = {0};
    memcpy(&value, bits, channels * sizeof *bits);
    return value;
}

static void clear_texture(replay *r, const yv_command *c, const yv_object *texture) {
    VkClearValue value = clear_value(c->args, 4);
    if (texture->range.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT) {
        r->d->CmdClearDepthStencilImage(r->cmd, texture->image, VK_IMAGE_LAYOUT_GENERAL, &value.depthStencil, 1, &texture->range);
    } else {
        r->d->CmdClearColorImage(r->cmd, texture->image, VK_IMAGE_LAYOUT_GENERAL, &value.color, 1, &texture->range);
    }
}

static void bind_pipeline(replay *r, const yv_command *c, const yv_object *pipeline) {
    r->pipeline = pipeline;
    r->d->CmdBindPipeline(r->cmd, pipeline->bind_point, pipeline->pipeline);

    VkWriteDescriptorSet writes[YV_BINDINGS];
    VkDescriptorBufferInfo buffers[YV_BINDINGS];
    VkDescriptorImageInfo images[YV_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->args[1]; i++) {
        const yv_binding *b = &r->bindings[c->args[0] + i];
        const yv_object *buffer = yv_object_of(b->buffer), *texture = yv_object_of(b->texture), *sampler = yv_object_of(b->sampler);
        if (buffer) {
            buffers[i] = (VkDescriptorBufferInfo){buffer->buffer, b->offset, b->size};
        } else if (texture) {
            images[i] = (VkDescriptorImageInfo){
                .sampler = sampler ? sampler->sampler : VK_NULL_HANDLE,
                .imageView = b->mip < 0 ? texture->all_mips : texture->mips[b->mip],
                .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            };
        } else {
            continue;
        }
        writes[count++] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = pipeline->descriptors[i],
            .pImageInfo = texture ? &images[i] : NULL,
            .pBufferInfo = buffer ? &buffers[i] : NULL,
        };
    }
    if (count) r->d->CmdPushDescriptorSetKHR(r->cmd, pipeline->bind_point, pipeline->layout, 0, count, writes);
}

static VkRenderingAttachmentInfo attachment(const yv_object *texture, bool clear, VkClearValue value) {
    return (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = texture ? texture->mips[0] : VK_NULL_HANDLE,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .clearValue = value,
    };
}

static void begin_pass(replay *r, const yv_command *c, const yv_object *colour, const yv_object *depth) {
    VkRenderingAttachmentInfo colour_attachment = attachment(colour, c->args[2], clear_value(&c->args[4], 4));
    VkRenderingAttachmentInfo depth_attachment = attachment(depth, c->args[3], clear_value(&c->args[8], 1));
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {c->args[0], c->args[1]},
        .layerCount = 1,
        .colorAttachmentCount = colour != NULL,
        .pColorAttachments = &colour_attachment,
        .pDepthAttachment = depth ? &depth_attachment : NULL,
    };
    r->d->CmdBeginRendering(r->cmd, &info);
    r->d->CmdSetViewport(r->cmd, 0, 1, &(VkViewport){0, 0, c->args[0], c->args[1], 0, 1});
    r->d->CmdSetScissor(r->cmd, 0, 1, &info.renderArea);
}

static void draw_indirect(replay *r, const yv_command *c, const yv_object *args, const yv_object *count) {
    yv_device *d = r->d;
    bool indexed = c->kind == OP_DRAW_INDEXED_INDIRECT;
    uint32_t draws = c->args[0], stride = indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    if (draws == 0) return;
    if (count) {
        (indexed ? d->CmdDrawIndexedIndirectCount : d->CmdDrawIndirectCount)(r->cmd, args->buffer, c->bytes[0], count->buffer,
                                                                             c->bytes[1], draws, stride);
    } else {
        (indexed ? d->CmdDrawIndexedIndirect : d->CmdDrawIndirect)(r->cmd, args->buffer, c->bytes[0], draws, stride);
    }
}

static void record(replay *r, const yv_command *c) {
    yv_device *d = r->d;
    VkCommandBuffer cmd = r->cmd;
    const yv_object *first = yv_object_of(c->objects[0]), *second = yv_object_of(c->objects[1]);
    const uint32_t *args = c->args;
    switch (c->kind) {
    case OP_BARRIER: return yv_barrier(d, cmd);
    case OP_COPY_BUFFER:
        if (c->bytes[2]) d->CmdCopyBuffer(cmd, second->buffer, first->buffer, 1, &(VkBufferCopy){c->bytes[1], c->bytes[0], c->bytes[2]});
        return;
    case OP_FILL_BUFFER:
        if (c->bytes[2]) d->CmdFillBuffer(cmd, first->buffer, c->bytes[0], c->bytes[2], args[0]);
        return;
    case OP_COPY_TO_TEXTURE:
    case OP_COPY_FROM_TEXTURE: return copy_texels(r, c, first, second);
    case OP_CLEAR_TEXTURE: return clear_texture(r, c, first);
    case OP_BIND: return bind_pipeline(r, c, first);
    case OP_PUSH: return d->CmdPushConstants(cmd, r->pipeline->layout, r->pipeline->stages, 0, args[1], r->push + args[0]);
    case OP_DISPATCH: return d->CmdDispatch(cmd, args[0], args[1], args[2]);
    case OP_DISPATCH_INDIRECT: return d->CmdDispatchIndirect(cmd, first->buffer, c->bytes[0]);
    case OP_BEGIN_PASS: return begin_pass(r, c, first, second);
    case OP_END_PASS: return d->CmdEndRendering(cmd);
    case OP_SCISSOR: return d->CmdSetScissor(cmd, 0, 1, &(VkRect2D){{args[0], args[1]}, {args[2], args[3]}});
    case OP_VERTEX_BUFFER: return d->CmdBindVertexBuffers(cmd, 0, 1, &first->buffer, &c->bytes[0]);
    case OP_INDEX_BUFFER:
        return d->CmdBindIndexBuffer(cmd, first->buffer, c->bytes[0], args[0] == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    case OP_DRAW: return d->CmdDraw(cmd, args[0], args[1], args[2], args[3]);
    case OP_DRAW_INDEXED: return d->CmdDrawIndexed(cmd, args[0], args[1], args[2], (int32_t)args[3], args[4]);
    case OP_DRAW_INDIRECT:
    case OP_DRAW_INDEXED_INDIRECT: return draw_indirect(r, c, first, second);
    case OP_TIMESTAMP: return d->CmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, r->slot->timestamps, args[0]);
    }
}

static VkResult begin_commands(replay *r, int which) {
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    r->cmd = r->slot->commands[which];
    return r->d->BeginCommandBuffer(r->cmd, &info);
}

// Records the commands. *acquired becomes VK_SUCCESS if one of them took an image from the swapchain.
static VkResult record_all(replay *r, const yv_command *commands, size_t count, VkResult *acquired) {
    yv_device *d = r->d;
    for (const yv_command *c = commands; c < commands + count; c++) {
        if (c->kind != OP_PRESENT) {
            record(r, c);
            continue;
        }
        const yv_object *source = yv_object_of(c->objects[0]);
        *acquired = yv_acquire(d, source->extent, r->slot->acquired);
        if (*acquired != VK_SUCCESS) continue;
        TRY(d->EndCommandBuffer(r->cmd));
        TRY(begin_commands(r, 1));
        yv_blit_to_window(d, r->cmd, source);
    }
    // A fence alone does not make the GPU's writes visible through a mapping.
    barrier_to(d, r->cmd, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    return d->EndCommandBuffer(r->cmd);
}

static VkResult hand_to_queue(yv_device *d, const yv_slot *slot, bool presents) {
    VkPipelineStageFlags blit_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkSubmitInfo batches[2] = {
        {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot->commands[0]},
        {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
            .waitSemaphoreCount = 1,
            .pWaitSemaphores = &slot->acquired,
            .pWaitDstStageMask = &blit_stage,
            .commandBufferCount = 1,
            .pCommandBuffers = &slot->commands[1],
            .signalSemaphoreCount = 1,
            .pSignalSemaphores = presents ? &d->surface.current->images[d->surface.image].drawn : NULL,
        },
    };
    TRY(d->ResetFences(d->handle, 1, &slot->fence));
    TRY(d->QueueSubmit(d->queue, presents ? 2 : 1, batches, slot->fence));
    d->submitted++;
    return VK_SUCCESS;
}

yv_submitted yv_submit(yv_device *d, const yv_command *commands, size_t command_count, const yv_binding *bindings,
                       size_t binding_count, const uint8_t *push, uint32_t timestamps) {
    replay r = {.d = d, .slot = &d->slots[(d->submitted + 1) % YV_IN_FLIGHT], .bindings = bindings, .push = push};
    yv_submitted out = {.work = d->ResetCommandPool(d->handle, r.slot->pool, 0), .present = VK_NOT_READY};
    if (out.work < 0 || (out.work = begin_commands(&r, 0)) < 0) return out;

    if (timestamps) d->CmdResetQueryPool(r.cmd, r.slot->timestamps, 0, timestamps);
    for (size_t i = 0; i < binding_count; i++) lay_out(&r, bindings[i].texture);
    for (size_t i = 0; i < command_count; i++) {
        lay_out(&r, commands[i].objects[0]);
        lay_out(&r, commands[i].objects[1]);
    }
    out.work = record_all(&r, commands, command_count, &out.present);
    if (out.work >= 0) out.work = hand_to_queue(d, r.slot, out.present == VK_SUCCESS);
    if (out.work >= 0 && out.present == VK_SUCCESS) out.present = yv_present(d);
    return out;
}
