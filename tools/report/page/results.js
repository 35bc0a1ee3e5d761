// The parts of the results that the page reads. docs/scenarios.md and docs/routing.md define them.

/**
 * @typedef {{name: string, ok: boolean, skipped?: boolean, detail: string}} Check
 * @typedef {{port: string, vl: number}} Lane
 *
 * @typedef {object} FlowResults
 * @property {string} status
 * @property {string} [error]
 * @property {string} [cause]
 * @property {number} flows
 * @property {number} messages
 * @property {number} bytes
 * @property {number} packets
 * @property {number} retransmits
 * @property {number} finish_ns
 * @property {number} gbps
 * @property {Record<"min" | "p50" | "p99" | "max", number>} latency_ns
 *
 * @typedef {object} PortResults
 * @property {string} state
 * @property {string} phys_state
 * @property {string | null} speed
 * @property {string | null} width
 * @property {number} lid
 * @property {number} mtu
 * @property {Record<string, number>} counters
 *
 * @typedef {Record<`${string}_ps`, number> & {port: string | null}} Split
 * @typedef {{messages: number, mean: Split, slowest: Split}} LatencySplit
 *
 * @typedef {{flow: string, from: string, to: string, gbps: number}} Party
 *
 * @typedef {object} Root
 * @property {string} port
 * @property {boolean} slow_link
 * @property {boolean} [slow_host]
 * @property {number} from_ns
 * @property {number} to_ns
 * @property {number} duration_ns
 * @property {number} cause_count
 * @property {(Party & {share: number})[]} causes
 * @property {number} victim_count
 * @property {(Party & Lane)[]} victims
 *
 * @typedef {object} Change
 * @property {string} cause
 * @property {string[]} ports
 * @property {number} at_ns
 * @property {string | null} noticed_by
 * @property {number | null} noticed_ns
 * @property {number | null} routed_ns
 * @property {number} blocks
 * @property {number} dropped
 * @property {string | null} error
 *
 * @typedef {object} Manager
 * @property {string | null} routing
 * @property {string | null} node
 * @property {number | null} subnet_up_ns
 * @property {Change[]} timeline
 * @property {number} mads
 * @property {number} sweeps
 * @property {string[]} unreached
 *
 * @typedef {object} Results
 * @property {boolean} [partial]
 * @property {Manager} sm
 * @property {Record<string, {prefix: string, manager: string | null}>} [subnets]
 * @property {Root[]} congestion
 * @property {Record<string, FlowResults>} flows
 * @property {Record<string, PortResults>} ports
 * @property {{port: string, counter: string, count: number}[]} errors
 * @property {{ports: string[], speed: string | null, width: string | null, why: string}[]} degraded
 * @property {Record<"bytes" | "packets" | "dropped" | "retransmits", number>} totals
 * @property {{at_ns: number, cycle: Lane[]} | null} deadlock
 * @property {{reason: string, at_ns: number, cause: string | null}} end
 *
 * @typedef {object} Verdict
 * @property {string} source
 * @property {string | null} engine
 * @property {Check[]} checks
 * @property {string} [refused] if so, it has none of the following
 * @property {number} pairs
 * @property {number} unreachable
 * @property {{max: number, mean: number}} hops
 * @property {number} max_link_load
 * @property {number} bisection
 * @property {number} vls
 * @property {Lane[] | null} [credit_loop]
 * @property {{switch: string, destination: string, cause: string, routes: number}[]} faults
 * @property {Record<string, number>} [link_load]
 */
export {};
