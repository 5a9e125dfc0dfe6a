# Each target has libFuzzer's entry point. `make fuzz` links libFuzzer; other builds get a main()
# that runs the files it is given.
with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_main = with_libfuzzer ? [] : ['replay.c']
fuzz_link_args = with_libfuzzer ? ['-fsanitize=fuzzer'] : []

fuzz_targets = []
foreach name : [
  'frames',
  'cpum_sf',
  'trace_flow',
  'trace_packets',
]
  fuzz_targets += executable(name, name + '.c', fuzz_main, link_args: fuzz_link_args,
    include_directories: internal_includes, dependencies: sonde_static, build_by_default: false)
endforeach

own_link_args = {'event_syntax': ['-Wl,--wrap=vendor_events_visit']}
foreach name : ['event_syntax', 'jitdump', 'perf_data', 'perf_map', 'snapshot', 'unwind']
  fuzz_targets += executable(name, name + '.c', 'sandbox.c', fuzz_main,
    link_args: fuzz_link_args + ['-Wl,--wrap=file_open_regular'] + own_link_args.get(name, []),
    include_directories: internal_includes, dependencies: sonde_static, build_by_default: false)
endforeach
alias_target('fuzz-targets', fuzz_targets)
