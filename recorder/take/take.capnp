@0x979f2cfa5df83d6a;
# The messages in a take. docs/take-format.md says how they are framed and what they mean.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("retap::stored");

struct Device {
  kind @0 :UInt8;
  number @1 :UInt8;
  name @2 :Text;
  bus @3 :UInt16;
  vendor @4 :UInt16;
  product @5 :UInt16;
  version @6 :UInt16;
  thereFromStart @7 :Bool;
  profile @8 :Text;
}

struct Channel {
  device @0 :UInt16;
  type @1 :UInt8;
  code @2 :UInt32;
  label @3 :Text;
  control @4 :UInt16;
  negative @5 :UInt16;
  min @6 :Int32;
  centre @7 :Int32;
  max @8 :Int32;
  perUnit @9 :Int32;
  inverted @10 :Bool;
  rest @11 :Int32;
}

struct Setting {
  name @0 :Text;
  value @1 :Text;
}

struct Play {
  game @0 :Text;
  build @1 :Text;
  bindings @2 :Text;
  settings @3 :List(Setting);
  seed @4 :UInt64;
  date @5 :Int64;
  start @6 :Int64;
  framesLost @7 :Int64;
}

struct Header {
  source @0 :Text;
  clockResolution @1 :Int64;
  devices @2 :List(Device);
  channels @3 :List(Channel);
  play @4 :Play;
}

# What every block holds. Only a chunk has more than `header` and `end`.
struct Block {
  header @0 :Header;
  start @1 :Int64;
  end @2 :Int64;

  # What holds at `start`.
  heldChannels @3 :List(UInt16);
  heldValues @4 :List(Int32);
  pluggedDevices @5 :List(UInt16);
  blurred @6 :Bool;

  # The records, in columns.
  tags @7 :Data;
  stepsLow @8 :Data;
  stepsHigh @9 :Data;
  valuesLow @10 :Data;
  valuesHigh @11 :Data;
  details @12 :Data;
  texts @13 :Data;
}
