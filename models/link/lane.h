/* The packets that wait on a port's VLs. Every change here keeps the port's masks of waiting and
 * ready VLs true, so that arbitration never has to look at a lane. */
#pragma once

#include "models/link/port.h"

static inline void packet_queue_append(PacketQueue *queue, Packet *packet)
{
    packet->next = NULL;
    *(queue->head ? &queue->tail->next : &queue->head) = packet;
    queue->tail = packet;
}

static inline Packet *packet_queue_pop(PacketQueue *queue)
{
    Packet *packet = queue->head;
    queue->head = packet->next;
    return packet;
}

static inline void lane_credits_changed(Port *port, unsigned vl)
{
    const Lane *lane = &port->lanes[vl];
    unsigned covered = credits_available(&lane->credits) >= lane->head_blocks;
    port->ready_vls = ((port->ready_vls & ~(1U << vl)) | covered << vl) & port->waiting_vls;
}

ALWAYS_INLINE void lane_head_changed(Port *port, unsigned vl)
{
    Lane *lane = &port->lanes[vl];
    if (lane->queue.head) {
        lane->head_blocks = credit_blocks(lane->queue.head->length);
        port->waiting_vls |= 1U << vl;
        lane_credits_changed(port, vl);
    } else {
        port->waiting_vls &= ~(1U << vl);
        port->ready_vls &= ~(1U << vl);
    }
}

static inline void lane_append(Port *port, unsigned vl, Packet *packet)
{
    PacketQueue *queue = &port->lanes[vl].queue;
    packet_queue_append(queue, packet);
    if (queue->head == packet)
        lane_head_changed(port, vl);
}

/* Puts a response before all requests, and behind earlier responses. */
static inline void lane_insert_response(Port *port, unsigned vl, Packet *packet)
{
    Lane *lane = &port->lanes[vl];
    Packet **link = lane->last_response ? &lane->last_response->next : &lane->queue.head;
    packet->next = *link;
    *link = lane->last_response = packet;
    if (!packet->next)
        lane->queue.tail = packet;
    lane_head_changed(port, vl);
}

/* Does nothing if the packet is not in this lane of an adapter. */
static inline void lane_remove(Port *port, unsigned vl, const Packet *packet)
{
    Lane *lane = &port->lanes[vl];
    Packet **link = &lane->queue.head, *before = NULL;
    for (; *link && *link != packet; link = &before->next)
        before = *link;
    if (!*link)
        return;
    *link = packet->next;
    if (lane->queue.tail == packet)
        lane->queue.tail = before;
    if (lane->last_response == packet)
        lane->last_response = before;
    lane_head_changed(port, vl);
}

static inline void lane_append_management(Port *port, Packet *packet)
{
    packet_queue_append(&port->cold->vl15_queue, packet);
    port->waiting_vls |= 1U << MANAGEMENT_VL;
}
