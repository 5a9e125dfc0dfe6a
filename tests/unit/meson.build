# tests/test_units.py runs every test_*.c of this folder.
cmocka = dependency('cmocka', required: false)
unit_tests = []

if cmocka.found()
  foreach name : [
    'test_base',
    'test_counting',
    'test_events',
    'test_frames',
    'trace_probe',
    'test_ring',
    'test_aux',
    'test_sampler',
    'test_overflow',
    'test_counters',
    'test_machine',
    'test_unwind',
    'symbolize',
    'compare_rows',
    'classify',
    'encode_log',
    'test_perfdata',
    'test_tracepoint',
    'test_wire',
    'test_timer',
    'sample_emulated',
    'retune_emulated',
    'contend_source',
  ]
    unit_tests += executable(name, name + '.c', include_directories: internal_includes,
      dependencies: [sonde_static, cmocka], build_by_default: false)
  endforeach
  core_rig = static_library('core-rig', 'core_rig.c', include_directories: internal_includes,
    dependencies: cmocka, build_by_default: false)
  foreach name : ['conformance', 'test_cpum_sf', 'test_core', 'test_core_pmu', 'test_core_self']
    unit_tests += executable(name, name + '.c', include_directories: internal_includes,
      c_args: '-fno-omit-frame-pointer', link_with: core_rig,
      dependencies: [sonde_static, cmocka], build_by_default: false)
  endforeach
  unit_tests += executable('test_figures', 'test_figures.c', '../../cli/stat_table.c',
    dependencies: [sonde_static, cmocka], build_by_default: false)
  unit_tests += executable('sonde_on_fake_kernel', 'fake_kernel.c',
    objects: sonde.extract_all_objects(recursive: false), include_directories: internal_includes,
    link_args: '-Wl,--wrap=kernel_backend_new', dependencies: sonde_static,
    build_by_default: false)
  foreach name : ['test_coresight_models', 'test_coresight_sinks', 'test_coresight_sources',
                  'format_frames']
    unit_tests += executable(name, name + '.c', 'coresight_rig.c', link_with: core_rig,
      include_directories: internal_includes, dependencies: [sonde_static, cmocka],
      build_by_default: false)
  endforeach
  alias_target('unit-tests', unit_tests, fuzz_targets)
endif
