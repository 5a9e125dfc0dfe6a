# Each target has libFuzzer's entry point. Here it gets a main() that runs the files it is given.
fuzz_targets = []
foreach name : [
  'frames',
  'snapshot',
  'cpum_sf',
  'trace_flow',
  'trace_packets',
]
  fuzz_targets += executable(name, name + '.c', 'replay.c', include_directories: internal_includes,
    dependencies: sonde_static, build_by_default: false)
endforeach
