// SPDX-License-Identifier: BSD-3-Clause
// The page's data, as netloc/draw/page.c writes it, and the model that is made of that.
// An index is -1 for none.

/**
 * @typedef {object} Data
 * @property {FabricData[]} fabrics
 * @property {Colour[]} inks
 * @property {Record<string, string>} reasons why a route ends, by its status
 * @property {string[]} states
 * @property {[name: string, bytes: number][]} counters with the bytes in one, if it is of data
 * @property {{dash: number[], weight: number}} missingLine
 * @property {number} entriesMax
 */

/**
 * @typedef {object} FabricData
 * @property {string} name
 * @property {string} caption
 * @property {string} time
 * @property {"included" | "left out" | "unknown"} tables
 * @property {{basis: string, isModel: boolean, tiers: number[],
 *   groups: ({ports: number[][], runs: number[]} | null)[]} | null} adaptive by node; a switch
 *   without groups follows the model. A run of LIDs is where it ends, and its group or -1
 * @property {boolean} hasRoutes
 * @property {boolean} hasLoads
 * @property {Rect} bounds
 * @property {number} pitch between neighbouring switches of a mesh; 0 with tiers
 * @property {[kind: string, label: string, guid: string, description: string, firstPort: number,
 *   lastNumber: number, box: number, table: string, attributes: number, systemGuid: string][]} nodes
 * @property {[peer: number, state: number, rate: number, attributes: number, routes: number,
 *   flows: number, lid?: number, lmc?: number, rail?: number, guid?: string][]} ports
 * @property {Attributes[]} attributeSets
 * @property {number} attributes the fabric's own set
 * @property {[box: number, port: number, guid: string, lid: number, lmc: number][]} aliases further
 *   addresses of a box or a port
 * @property {[name: string, gbps: number][]} rates
 * @property {[name: string, coords: string, ports: number[]][]} hosts
 * @property {[kind: BoxKind, label: string, parent: number, index: number, x: number, y: number,
 *   width: number, height: number, switches: number, hosts: number, tier: number, missing?: number,
 *   name?: string][]} boxes
 * @property {number[][]} counters each a port, and then its values
 * @property {HostTopology[]} insides
 * @property {Record<string, number>} insideOfHost
 * @property {Overlay[]} overlays
 */

/**
 * @typedef {object} Overlay
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {boolean} isGraded a bundle takes its highest key, instead of parting by key
 * @property {boolean} isRanked its list is of the worst cables
 * @property {{label: string, ink: number, isOnCable: boolean, isOnBox: boolean,
 *   isOnMissing: boolean}[]} keys from 1; the last matters most
 * @property {string} portMarks each port's key, as a character from "0"
 * @property {string} boxMarks
 * @property {Annotation[]} annotations
 */

/**
 * @typedef {{key: number, id: string, kind: string, cause: string, message: string, advice: string,
 *   hosts: string, hostCount: number, ports: number[], boxes: number[],
 *   missing: MissingEnd[][]}} Annotation
 * @typedef {[box: number, port: number, label: string]} MissingEnd of a cable that is not there
 * @typedef {Record<string, string>} Attributes by their names in netloc/model/attributes.c
 * @typedef {{light: string, dark: string, dash: number[], weight: number}} Colour
 * @typedef {{numa: number[] | null, gpus: string[] | null, affinity: string | null}} Locality
 * @typedef {{cores: number, numaNodes: number, gpus: {name: string, numa: number[]}[],
 *   adapters: Locality[]}} HostTopology
 * @typedef {{x: number, y: number, width: number, height: number}} Rect
 * @typedef {"switch" | "host" | "router" | "stack" | "chassis" | "hosts" | "tiles" | "frame" |
 *   "band"} BoxKind
 */

/**
 * @typedef {object} Node
 * @property {string} kind
 * @property {string} label
 * @property {string} guid
 * @property {string} description
 * @property {Port[]} ports by number; only a switch has one at 0
 * @property {string} systemGuid empty if it tells no more than the GUID
 * @property {Attributes} attributes
 * @property {Box | undefined} box none for an aggregation node, or an HCA that is left out
 * @property {string} table a character for each LID
 */

/**
 * @typedef {object} Port
 * @property {number} id
 * @property {Node} node
 * @property {number} number
 * @property {Port | undefined} peer
 * @property {string} state
 * @property {string} rate
 * @property {number} gbps
 * @property {number} routes that it sends
 * @property {number} flows of the job, that it sends
 * @property {number} lid
 * @property {number} lmc
 * @property {number} rail
 * @property {Attributes} attributes
 * @property {string} guid
 */

/**
 * @typedef {object} BoxParts
 * @property {number} id
 * @property {BoxKind} kind
 * @property {string} label
 * @property {string} name the whole of it, for a switch, a host or a router
 * @property {number} index of its node or host
 * @property {Box | undefined} parent
 * @property {Box[]} children
 * @property {Port[]} ports
 * @property {number} switches
 * @property {number} hosts
 * @property {number} missing how many of those the fabric lacks
 * @property {number} tier
 * @typedef {Rect & BoxParts} Box
 */

/**
 * @typedef {object} Fabric
 * @property {FabricData} data
 * @property {Node[]} nodes
 * @property {Port[]} ports
 * @property {Box[]} boxes
 * @property {Box[]} tops the boxes that are in no other, without bands and frames
 * @property {number} smallest height of a box
 * @property {Box[]} backdrop bands, and then frames
 * @property {Cable[]} cables
 * @property {boolean} isOfDirectors most switches are chips, so that folding leaves little to see
 * @property {boolean} lacksBoxes
 */

/**
 * @typedef {{port: Port, a: Box, b: Box}} Cable
 * @typedef {{from: Port, to: Port, status: string, cables: Port[], last: Port,
 *   paths?: number, steps?: Node[][]}} Route with many paths, `cables` has those of them all
 * @typedef {{x: number, y: number, zoom: number}} Camera its centre, and its scale over the fit's
 * @typedef {{x: number, y: number, scale: number, width: number, height: number}} Viewport
 */

/**
 * All that the user has chosen. The address's fragment holds most of it.
 * @typedef {object} View
 * @property {Fabric} fabric
 * @property {Overlay} overlay
 * @property {Camera} camera
 * @property {Map<Box, boolean>} forced open or folded, whatever the zoom
 * @property {Box | undefined} selected
 * @property {Port | undefined} cable
 * @property {Port[] | undefined} bundle the cables of a line that was clicked
 * @property {number} annotation
 * @property {string} filter of the annotations
 * @property {Map<string, boolean>} openGroups of annotations, as far as the user has said
 * @property {string[]} unknown what the fragment names, and the picture lacks
 * @property {string} query
 * @property {string} from
 * @property {string} to
 * @property {number} leg the one route that is shown, or -1 for all
 * @property {string} theme "light", "dark", or empty for the system's
 */

/**
 * What the panel and the controls may ask of the page.
 * @typedef {object} Actions
 * @property {(changes: Partial<View>) => void} change
 * @property {(boxes: Box[]) => void} reveal
 * @property {(box: Box) => void} visit
 * @property {(hit: {box: Box, port?: Port}) => void} visitHit
 * @property {(port: Port) => void} visitCable
 * @property {(index: number) => void} visitAnnotation
 * @property {(box: Box) => void} toggle
 * @property {(box: Box) => boolean} isOpen
 */

export {};
