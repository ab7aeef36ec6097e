-- Decodes drpml: the pcapng files of its traces, and GM's datagrams on any UDP port.
-- The frames are specified in docs/protocol.md, and the traces in docs/traces.md.

local drpml = Proto("drpml", "drpml frame")
local gm = Proto("drpml_gm", "drpml GM datagram")
local trace = Proto("drpml_trace", "drpml trace")

local MATCH, RNDV, GRANT, FRAG, ACK = 1, 2, 3, 4, 5
local TYPES = { "MATCH", "RNDV", "GRANT", "FRAG", "ACK", "NACK", "PING" }
local VERDICTS = { [0] = "sound", "bad header", "bad payload", "foreign", "out of range" }
local GRANT_KINDS = { [0] = "last", "more", "refused", "finished" }
local PREFIX_BYTES, PSEUDO_HEADER_BYTES = 8, 12
local COMMON_BYTES, FRAGMENT_HEADER_BYTES, ACK_BYTES = 32, 56, 80

-- Declares a protocol's fields, and returns them by name.
local function declare(proto, prefix, specs)
  local fields = {}
  for _, spec in ipairs(specs) do
    local name, kind, label = spec[1], spec[2], spec[3]
    fields[name] = ProtoField[kind](prefix .. name, label, table.unpack(spec, 4, 6))
  end
  proto.fields = fields
  return fields
end

local field = declare(drpml, "drpml.", {
  { "header_checksum", "uint32", "Header checksum", base.HEX },
  { "version", "uint8", "Version" },
  { "type", "uint8", "Type", base.DEC, TYPES },
  { "network_order", "bool", "Big-endian", 8, nil, 0x01 },
  { "end_of_burst", "bool", "End of burst", 8, nil, 0x02 },
  { "is_slice", "bool", "Slice", 8, nil, 0x04 },
  { "rail", "uint8", "Rail", base.DEC, nil, 0x70 },
  { "index", "uint8", "Fragment index" },
  { "pass", "uint64", "Pass", base.HEX },
  { "source", "uint16", "Source rank" },
  { "destination", "uint16", "Destination rank" },
  { "payload_checksum", "uint32", "Payload checksum", base.HEX },
  { "transmission", "uint64", "Transmission" },
  { "vfrag", "uint64", "Vfrag" },
  { "vfrag_bytes", "uint32", "Bytes in the vfrag" },
  { "fragment_bytes", "uint32", "Bytes in each fragment" },
  { "position", "uint64", "Position among granted bytes" },
  { "slice", "uint32", "Slice number" },
  { "payload", "bytes", "Payload" },
  { "cumulative", "uint64", "Delivered below vfrag" },
  { "late", "uint64", "Lowest late transmission" },
  { "held_ns", "uint32", "Held (ns)" },
  { "unread_ns", "uint32", "Unread (ns)" },
  { "byte_limit", "uint64", "Limit on eager bytes" },
  { "envelope_limit", "uint64", "Limit on envelopes" },
  { "window", "uint32", "Limit on bytes in flight" },
  { "close_step", "uint32", "Closing step" },
  { "mask", "uint64", "Mask", base.HEX },
  { "context", "uint64", "Context", base.HEX },
  { "tag", "uint32", "Tag" },
  { "handle", "uint32", "Handle" },
  { "message_bytes", "uint64", "Bytes in the message" },
  { "grant_kind", "uint32", "Kind of grant", base.DEC, GRANT_KINDS },
  { "granted_bytes", "uint64", "Granted bytes" },
})

local gm_field = declare(gm, "drpml_gm.", {
  { "frame_bytes", "uint32", "Frame length" },
  { "padding", "bytes", "Padding" },
  { "damaged", "bytes", "Bytes with no sound prefix" },
})

local trace_field = declare(trace, "drpml_trace.", {
  { "version", "uint8", "Version" },
  { "direction", "uint8", "Direction", base.DEC, { [0] = "sent", "received" } },
  { "rail", "uint8", "Rail" },
  { "verdict", "uint8", "Verdict", base.DEC, VERDICTS },
  { "rank", "int32", "Rank" },
  { "peer", "int32", "Peer" },
})

-- Each layout lists name, offset and length.
local COMMON = {
  { "header_checksum", 0, 4 }, { "version", 4, 1 }, { "type", 5, 1 }, { "network_order", 6, 1 },
  { "end_of_burst", 6, 1 }, { "is_slice", 6, 1 }, { "rail", 6, 1 }, { "pass", 8, 8 },
  { "source", 16, 2 }, { "destination", 18, 2 }, { "payload_checksum", 20, 4 }, { "transmission", 24, 8 },
}
local FRAGMENT = {
  { "index", 7, 1 }, { "vfrag", 32, 8 }, { "vfrag_bytes", 40, 4 }, { "fragment_bytes", 44, 4 }, { "position", 48, 8 },
}
local ACKNOWLEDGEMENT = {
  { "cumulative", 32, 8 }, { "late", 40, 8 }, { "held_ns", 48, 4 }, { "unread_ns", 52, 4 },
  { "byte_limit", 56, 8 }, { "envelope_limit", 64, 8 }, { "window", 72, 4 }, { "close_step", 76, 4 },
}
local RECORDS = {
  [MATCH] = { bytes = 20, { "context", 0, 8 }, { "tag", 8, 4 }, { "handle", 12, 4 }, { "message_bytes", 16, 4 } },
  [RNDV] = { bytes = 24, { "context", 0, 8 }, { "tag", 8, 4 }, { "handle", 12, 4 }, { "message_bytes", 16, 8 } },
  [GRANT] = { bytes = 16, { "handle", 0, 4 }, { "grant_kind", 4, 4 }, { "granted_bytes", 8, 8 } },
}
local PSEUDO_HEADER = {
  { "version", 0, 1 }, { "direction", 1, 1 }, { "rail", 2, 1 }, { "verdict", 3, 1 }, { "rank", 4, 4 }, { "peer", 8, 4 },
}

-- A frame's captured bytes, read in the byte order that its flags declare.
local Frame = {}
Frame.__index = Frame

function Frame.of(range)
  return setmetatable({ range = range, length = range:len(), big = range:range(6, 1):bitfield(7) == 1 }, Frame)
end

function Frame:number(at, bytes)
  local range = self.range:range(at, bytes)
  return self.big and range:uint64() or range:le_uint64()
end

function Frame:show(tree, layout, start)
  for _, entry in ipairs(layout) do
    local add = self.big and tree.add or tree.add_le
    add(tree, field[entry[1]], self.range:range((start or 0) + entry[2], entry[3]))
  end
end

-- Only a bundle's first fragment is known to start with a record.
local function show_records(frame, tree, kind)
  local layout, at = RECORDS[kind], FRAGMENT_HEADER_BYTES
  while at + layout.bytes <= frame.length do
    frame:show(tree:add(frame.range:range(at, layout.bytes), TYPES[kind] .. " record"), layout, at)
    at = at + layout.bytes + (kind == MATCH and frame:number(at + 16, 4):tonumber() or 0)
  end
end

local function show_fragment(frame, tree, kind)
  frame:show(tree, FRAGMENT)
  local index, at = frame:number(7, 1):tonumber(), FRAGMENT_HEADER_BYTES
  if frame.range:range(6, 1):bitfield(5) == 1 then
    if at + 4 <= frame.length then
      frame:show(tree, { { "slice", at, 4 } })
    end
    at = at + 4
  elseif index == 0 and kind ~= FRAG then
    show_records(frame, tree, kind)
  end
  if at < frame.length then
    tree:add(field.payload, frame.range:range(at, frame.length - at))
  end
  return " vfrag " .. tostring(frame:number(32, 8)) .. "." .. index
end

local function show_ack(frame, tree)
  frame:show(tree, ACKNOWLEDGEMENT)
  for at = ACK_BYTES, frame.length - 8, 8 do
    frame:show(tree, { { "mask", at, 8 } })
  end
  return " below " .. tostring(frame:number(32, 8))
end

-- Returns a few words for the Info column.
local function show_frame(range, parent)
  local tree = parent:add(drpml, range)
  if range:len() < COMMON_BYTES then
    return "short frame"
  end
  local frame = Frame.of(range)
  local kind = frame:number(5, 1):tonumber()
  frame:show(tree, COMMON)
  local words = (TYPES[kind] or "unknown type") .. " #" .. tostring(frame:number(24, 8))
  if kind >= MATCH and kind <= FRAG and frame.length >= FRAGMENT_HEADER_BYTES then
    words = words .. show_fragment(frame, tree, kind)
  elseif kind == ACK and frame.length >= ACK_BYTES then
    words = words .. show_ack(frame, tree)
  end
  tree:append_text(", " .. words)
  return words
end

-- The length in the prefix at this offset, negative for padding, or nil if its check fails.
local function prefix_at(tvb, at)
  if at + PREFIX_BYTES > tvb:len() then
    return nil
  end
  local check = (UInt64(tvb(at, 4):le_uint()) * UInt64(0x9E3779B1)):bxor(UInt64(0x6472706D)):lower()
  local length = tvb(at, 4):le_int()
  return length ~= 0 and check == tvb(at + 4, 4):le_uint() and length or nil
end

-- An offloaded batch is captured whole: its datagrams lie end to end, and read like one.
function gm.dissector(tvb, pinfo, parent)
  local tree, frames, at = parent:add(gm, tvb()), {}, 0
  while at + PREFIX_BYTES <= tvb:len() do
    local length, left = prefix_at(tvb, at), tvb:len() - at
    local step = PREFIX_BYTES
    if not length then
      while step < left and not prefix_at(tvb, at + step) do
        step = step + PREFIX_BYTES
      end
      tree:add(gm_field.damaged, tvb(at, math.min(step, left)))
    elseif length < 0 then
      step = -length
      tree:add(gm_field.padding, tvb(at, math.min(step, left)))
    elseif left > PREFIX_BYTES then
      step = PREFIX_BYTES + length
      tree:add_le(gm_field.frame_bytes, tvb(at, 4))
      table.insert(frames, show_frame(tvb(at + PREFIX_BYTES, math.min(step, left) - PREFIX_BYTES), parent))
    end
    at = at + step + -step % PREFIX_BYTES
  end
  pinfo.cols.protocol = "drpml"
  pinfo.cols.info = table.concat(frames, ", ")
end

gm:register_heuristic("udp", function(tvb, pinfo, tree)
  if not prefix_at(tvb, 0) then
    return false
  end
  gm.dissector(tvb, pinfo, tree)
  return true
end)
DissectorTable.get("udp.port"):add_for_decode_as(gm)

function trace.dissector(tvb, pinfo, parent)
  if tvb:len() < PSEUDO_HEADER_BYTES or tvb(0, 1):uint() ~= 1 then
    return 0
  end
  local tree = parent:add(trace, tvb(0, PSEUDO_HEADER_BYTES))
  for _, entry in ipairs(PSEUDO_HEADER) do
    tree:add_le(trace_field[entry[1]], tvb(entry[2], entry[3]))
  end
  local sent, verdict, peer = tvb(1, 1):uint() == 0, tvb(3, 1):uint(), tvb(8, 4):le_int()
  local own, other = "rank " .. tvb(4, 4):le_int(), peer < 0 and "unknown" or "rank " .. peer
  local words = sent and "sent" or "received"
  if tvb:len() > PSEUDO_HEADER_BYTES then
    words = words .. " " .. show_frame(tvb(PSEUDO_HEADER_BYTES, tvb:len() - PSEUDO_HEADER_BYTES), parent)
  end
  pinfo.cols.protocol = "drpml"
  pinfo.cols.src = sent and own or other
  pinfo.cols.dst = sent and other or own
  pinfo.cols.info = words .. (verdict == 0 and "" or " [" .. (VERDICTS[verdict] or "unknown verdict") .. "]")
end

DissectorTable.get("wtap_encap"):add((wtap_encaps or wtap).USER0, trace)
