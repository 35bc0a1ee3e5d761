#include "models/workload/ip/tcp_sender.h"

enum { DUPLICATES_FOR_LOSS = 3 };

#define INITIAL_RTO SIM_SECOND
#define ACK_DELAY (40 * SIM_MS)

static void ring_alarm(Task *task, uint64_t note);

static SimTime now_at(const TcpSocket *socket)
{
    return task_now(socket->end.task);
}

static TcpSegment *segment_at(const TcpSocket *socket, uint64_t number)
{
    return &socket->segments[number % socket->capacity];
}

/* A step cannot be taken back, so one alarm serves both timers, and may find nothing due. */
static void set_alarm(TcpSocket *socket)
{
    SimTime due = MIN(socket->resend_due, socket->ack_due);
    if (due >= socket->alarm)
        return;
    socket->alarm = due;
    task_wait_until(socket->end.task, due, (Then){ring_alarm, GPOINTER_TO_SIZE(socket)});
}

static void restart_resend_timer(TcpSocket *socket)
{
    SimTime rto =
        socket->smoothed_rtt ? socket->smoothed_rtt + 4 * socket->rtt_variation : INITIAL_RTO;
    rto = MAX(rto, ip_config(socket->end.task)->min_rto) << socket->timeouts_in_a_row;
    socket->resend_due = socket->unacked < socket->cut ? now_at(socket) + rto : SIM_NEVER;
    set_alarm(socket);
}

/* Sending */

static unsigned size_of(const TcpSegment *segment)
{
    return TCP_HEADER_BYTES + segment->bytes +
           (segment->flags & TCP_FLAG_SYN ? TCP_SYN_OPTION_BYTES : 0);
}

static bool is_control(const TcpSegment *segment)
{
    return segment->flags & (TCP_FLAG_SYN | TCP_FLAG_FIN);
}

static void transmit(TcpSocket *socket, const TcpSegment *segment, uint64_t number)
{
    uint32_t type = is_control(segment) ? TAG_TCP_CONTROL : TAG_TCP_DATA;
    uint32_t flags = segment->flags | (socket->expected ? TCP_FLAG_ACK : 0) |
                     (segment->starts_record ? STARTS_RECORD : 0);
    ip_send(&socket->end,
            (Message){.size = size_of(segment),
                      .tag = type << TAG_TYPE_SHIFT | number % NUMBERS << NUMBER_SHIFT |
                             socket->expected % NUMBERS << ACK_SHIFT | segment->record % TCP_LABELS,
                      .offset = segment->sequence,
                      .compare = socket->expected_sequence,
                      .swap_or_add = segment->record,
                      .key = flags});
    socket->unacked_segments = 0;
    socket->ack_due = SIM_NEVER;
}

void tcp_send_ack(TcpSocket *socket)
{
    task_compute(socket->end.task, ip_cost(socket->end.task, TCP_HEADER_BYTES), THEN_NOTHING);
    transmit(socket, &(TcpSegment){.sequence = socket->sent_sequence}, 0);
}

void tcp_delay_ack(TcpSocket *socket)
{
    if (socket->ack_due != SIM_NEVER)
        return;
    socket->ack_due = now_at(socket) + MIN(ACK_DELAY, ip_config(socket->end.task)->min_rto / 2);
    set_alarm(socket);
}

static uint32_t sequence_after(const TcpSegment *segment)
{
    return segment->sequence + segment->bytes + is_control(segment);
}

static void finish_sending(Task *task, uint64_t note)
{
    TcpSocket *socket = GSIZE_TO_POINTER(note);
    transmit(socket, &socket->outgoing, socket->outgoing_number);
    socket->segments_sent++;
    if (socket->outgoing.sent) {
        socket->segments_resent++;
    } else {
        segment_at(socket, socket->outgoing_number)->sent = task_now(task);
        socket->sent_sequence = sequence_after(&socket->outgoing);
    }
    if (socket->resend_due == SIM_NEVER)
        restart_resend_timer(socket);
    socket->is_sending = false;
    tcp_send_next(socket);
}

static bool cut_data(TcpSocket *socket, TcpRecord *record, TcpSegment *segment)
{
    uint32_t in_flight = socket->unacked < socket->cut
                             ? socket->cut_sequence - segment_at(socket, socket->unacked)->sequence
                             : 0;
    segment->bytes = MIN(record->bytes_left, socket->mss);
    if (in_flight + segment->bytes > ip_config(socket->end.task)->window)
        return false;
    segment->record = record->number;
    segment->starts_record = !record->has_begun;
    record->has_begun = true;
    record->bytes_left -= segment->bytes;
    if (record->bytes_left == 0) {
        segment->flags = TCP_FLAG_PSH;
        g_free(g_queue_pop_head(&socket->records));
    }
    return true;
}

/* Makes one more segment, if there is anything to send and room for it. */
static bool cut_segment(TcpSocket *socket)
{
    TcpSegment segment = {.sequence = socket->cut_sequence};
    TcpRecord *record = g_queue_peek_head(&socket->records);
    bool is_established = socket->unacked > 0 && socket->expected > 0;
    if (socket->cut > 0 && (!is_established || socket->has_cut_fin ||
                            socket->cut - socket->unacked == socket->capacity))
        return false;
    if (socket->cut == 0) {
        segment.flags = TCP_FLAG_SYN;
    } else if (!record && socket->is_closing) {
        segment.flags = TCP_FLAG_FIN;
        socket->has_cut_fin = true;
    } else if (!record || !cut_data(socket, record, &segment)) {
        return false;
    }
    *segment_at(socket, socket->cut++) = segment;
    socket->cut_sequence = sequence_after(&segment);
    return true;
}

/* One segment at a time has the processor, so that arrivals get their turns. */
void tcp_send_next(TcpSocket *socket)
{
    if (socket->is_sending || !socket->capacity || socket->timeouts_in_a_row > MOST_TIMEOUTS)
        return;
    if (socket->must_resend)
        socket->outgoing_number = socket->unacked;
    else if (socket->next - socket->unacked < (uint64_t)socket->congestion_window &&
             (socket->next < socket->cut || cut_segment(socket)))
        socket->outgoing_number = socket->next++;
    else
        return;
    socket->must_resend = false;
    socket->is_sending = true;
    socket->outgoing = *segment_at(socket, socket->outgoing_number);
    task_compute(socket->end.task, ip_cost(socket->end.task, size_of(&socket->outgoing)),
                 (Then){finish_sending, GPOINTER_TO_SIZE(socket)});
}

/* ACKs and loss */

static void note_loss(TcpSocket *socket)
{
    socket->threshold = MAX((double)(socket->cut - socket->unacked) / 2, 2);
    socket->recover = socket->cut;
}

static void time_out(TcpSocket *socket)
{
    socket->resend_due = SIM_NEVER;
    socket->timeouts++;
    socket->timeouts_in_a_row++;
    note_loss(socket);
    socket->congestion_window = 1;
    socket->next = socket->unacked;
    socket->is_recovering = socket->must_resend = false;
    tcp_send_next(socket);
}

static void ring_alarm(Task *task, uint64_t note)
{
    TcpSocket *socket = GSIZE_TO_POINTER(note);
    if (task_now(task) != socket->alarm)
        return;
    socket->alarm = SIM_NEVER;
    if (socket->ack_due <= task_now(task))
        tcp_send_ack(socket);
    if (socket->resend_due <= task_now(task))
        time_out(socket);
    set_alarm(socket);
}

static void measure_rtt(TcpSocket *socket, SimTime rtt)
{
    if (socket->rtt)
        histogram_add(socket->rtt, rtt);
    if (!socket->smoothed_rtt) {
        socket->smoothed_rtt = rtt;
        socket->rtt_variation = rtt / 2;
        return;
    }
    socket->rtt_variation += (ABS(socket->smoothed_rtt - rtt) - socket->rtt_variation) / 4;
    socket->smoothed_rtt += (rtt - socket->smoothed_rtt) / 8;
}

static void take_new_ack(TcpSocket *socket, uint64_t ack)
{
    double count = (double)(ack - socket->unacked), window = socket->congestion_window;
    if (socket->unacked >= socket->recover) /* else it may answer either copy */
        measure_rtt(socket, now_at(socket) - segment_at(socket, ack - 1)->sent);
    if (!socket->is_recovering)
        window += window < socket->threshold ? count : count / window;
    else
        window = ack < socket->recover ? window - count + 1 : socket->threshold;
    socket->congestion_window = CLAMP(window, 1, socket->capacity);
    socket->must_resend = socket->is_recovering = socket->is_recovering && ack < socket->recover;
    socket->unacked = ack;
    socket->next = MAX(socket->next, ack);
    socket->duplicate_acks = socket->timeouts_in_a_row = 0;
    restart_resend_timer(socket);
    if (socket->has_cut_fin && ack == socket->cut && socket->service->on_closed)
        socket->service->on_closed(socket);
}

static void take_duplicate_ack(TcpSocket *socket)
{
    if (socket->is_recovering) {
        socket->congestion_window++;
    } else if (++socket->duplicate_acks == DUPLICATES_FOR_LOSS &&
               socket->unacked >= socket->recover) {
        note_loss(socket);
        socket->congestion_window = socket->threshold + DUPLICATES_FOR_LOSS;
        socket->is_recovering = socket->must_resend = true;
    }
}

void tcp_take_ack(TcpSocket *socket, uint32_t tag, bool is_bare)
{
    uint64_t newly_acked = ((tag >> ACK_SHIFT) - socket->unacked) % NUMBERS;
    if (newly_acked > 0 && newly_acked <= socket->cut - socket->unacked)
        take_new_ack(socket, socket->unacked + newly_acked);
    else if (newly_acked == 0 && is_bare && socket->unacked < socket->cut)
        take_duplicate_ack(socket);
}
