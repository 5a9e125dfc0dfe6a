# QEMU up to 8.2 loads version 1 of its plugin interface, and later ones load version 2.
# QEMU itself has no sanitizer run-time, and provides the functions that the plugin leaves undefined.
foreach version : ['1', '2']
  shared_module('qemu-plugin-' + version,
    files('blocks.c', 'mappings.c', 'plugin.c', 'queue.c', 'syscalls.c'),
    name_prefix: '', c_args: ['-DPLUGIN_API_VERSION=' + version, '-fno-sanitize=all'],
    link_args: '-fno-sanitize=all', gnu_symbol_visibility: 'hidden',
    dependencies: dependency('threads'), override_options: ['optimization=2'],
    install: true, install_dir: get_option('libdir') / 'sonde')
endforeach

custom_target('sigreturn-arm64', output: 'sigreturn-arm64.elf', capture: true,
  command: executable('make-sigreturn', 'make_sigreturn.c', native: true,
    override_options: ['b_sanitize=none']),
  install: true, install_dir: get_option('libdir') / 'sonde')
