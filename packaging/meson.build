# What `make install` adds to the command and the shared libraries.
install_subdir('../include/sonde', install_dir: get_option('includedir'))
install_subdir('../docs', install_dir: get_option('datadir') / 'doc/sonde', strip_directory: true)
install_data('sonde.bash', rename: 'sonde',
  install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('sonde.zsh', rename: '_sonde', install_dir: get_option('datadir') / 'zsh' /
  (get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions'))

libraries = {
  'sonde-events': {
    'objects': [events_objects],
    'description': 'Counting and sampling events on Linux',
    'private': '-pthread',
  },
  'sonde': {
    'objects': [events_objects, analysis_objects],
    'description': 'Recording and reading profiles and traces on Linux',
    'private': '-pthread -ldw -lelf -ltraceevent -linih -liberty -ldeflate -lzstd -llzma -lz -lm',
  },
}

foreach name, library : libraries
  configure_file(input: 'library.pc.in', output: name + '.pc',
    install_dir: get_option('libdir') / 'pkgconfig',
    configuration: {
      'name': name, 'description': library['description'], 'private': library['private'],
      'version': meson.project_version(), 'prefix': get_option('prefix'),
      'libdir': get_option('libdir'), 'includedir': get_option('includedir'),
    })
  custom_target('lib' + name + '.a', input: library['objects'], output: 'lib' + name + '.a',
    command: [find_program('static-library'), '@OUTPUT@', '@INPUT@'],
    install: true, install_dir: get_option('libdir'))
endforeach

meson.add_install_script(find_program('python3'), files('man_pages.py'), sonde.full_path(),
  get_option('mandir'))
