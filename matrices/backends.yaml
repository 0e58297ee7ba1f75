# What Keras 3 runs on besides TensorFlow. Each has a module in the worker, on_NAME.py. See docs/backends.md.
# Nothing here was run on a Mac: it is read from the wheels, or from the reports that are cited.
# The fields are described in tfdoctor/knowledge/backends.py, and those of an issue in docs/matrix.md.

- name: torch
  title: PyTorch
  packages: [torch]
  followers: [torchvision, torchaudio]
  held:  # from Requires-Dist in the followers' wheels
    torch:
      torchvision: {<0.15.2: <2.0.1, <0.16: <2.1, <0.16.1: <2.1.1, <0.16.2: <2.1.2, <0.17: <2.2, <0.17.1: <2.2.1,
        <0.17.2: <2.2.2, <0.18: <2.3, <0.18.1: <2.3.1, <0.19: <2.4, <0.19.1: <2.4.1, <0.20: <2.5, <0.20.1: <2.5.1,
        <0.21: <2.6, <0.22: <2.7, <0.22.1: <2.7.1, <0.23: <2.8, <0.24: <2.9, <0.24.1: <2.9.1, <0.25: <2.10,
        <0.26: <2.11, <0.27: <2.12, <0.27.1: <2.12.1, <0.28: <2.13, <0.29: <2.14, <0.29.1: <2.14.1}
      torchaudio: {<2.0.2: <2.0.1, <2.1: <2.1, <2.1.1: <2.1.1, <2.1.2: <2.1.2, <2.2: <2.2, <2.2.1: <2.2.1, <2.2.2: <2.2.2,
        <2.3: <2.3, <2.3.1: <2.3.1, <2.4: <2.4, <2.4.1: <2.4.1, <2.5: <2.5, <2.5.1: <2.5.1, <2.6: <2.6, <2.7: <2.7,
        <2.7.1: <2.7.1, <2.8: <2.8, <2.9: <2.9, <2.9.1: <2.9.1, <2.10: <2.10, <2.11: <2.11}
  # The first that fits a platform is the one to install. A wheel's tag admits an older macOS than its MPS runs on.
  recipes:
  - {system: darwin, arch: arm64, macos: '>=15', python: '>=3.9', requirements: [keras>=3.10, torch>=2.6], gpu: MPS}
  - {system: darwin, arch: arm64, macos: '==14.*', python: '>=3.9,<3.15', requirements: [keras>=3.10, 'torch>=2.6,<2.15'], gpu: MPS}
  - {system: darwin, arch: arm64, macos: '==13.*', python: '>=3.9,<3.14', requirements: [keras>=3.10, 'torch>=2.6,<2.9'], gpu: MPS}
  - {system: darwin, arch: arm64, macos: '>=12.3,<13', python: '>=3.9,<3.13', requirements: ['keras>=3.10,<3.16', torch==2.4.1], gpu: MPS}
  - system: darwin
    arch: x86_64
    python: '>=3.9,<3.13'
    requirements: ['keras>=3.10,<3.12', torch==2.2.2, numpy<2]
    note: PyTorch 2.2.2 is the last for Intel Macs.
  - {system: linux, python: '>=3.9', requirements: [keras>=3.10, torch>=2.6], gpu: CUDA}
  # From the table of minimum versions in the description of Keras's wheels, except that the module torchtree_impl, which
  # came in 3.12, fails on import with PyTorch 2.1 and 2.2.
  keras_needs: {'>=3.16': '>=2.6', '>=3.12': '>=2.3', '>=3': '>=2.1'}
  cpu: {variables: {KERAS_TORCH_DEVICE: cpu}, keras: '>=3.14'}
  limits: MPS has no float64, and an op that it lacks raises an error unless PYTORCH_ENABLE_MPS_FALLBACK=1 lets it run on the CPU
  sources: [&mps-ops 'https://github.com/pytorch/pytorch/issues/141287', 'https://github.com/pytorch/pytorch/issues/177370']
  issues:
  - id: torch.macos-too-old
    severity: warning
    area: gpu
    title: This PyTorch needs a newer macOS to use the GPU
    effect: It installs and runs, but on the CPU. MPS needs macOS 13 from PyTorch 2.5, 14 from 2.9, and 15 from 2.15.
    fix: Install an earlier PyTorch, or upgrade macOS.
    settled_by: a GPU
    cases:
    - packages: {torch: '>=2.5'}
      arch: arm64
      macos: '<13'
      remedy: {action: install, requirements: ['keras>=3.10,<3.16', torch==2.4.1]}
    - {packages: {torch: '>=2.9'}, arch: arm64, macos: '<14', remedy: {action: install, requirements: ['torch>=2.6,<2.9']}}
    # The message in the libraries of the 2.15.0 and 2.16.0 wheels, whose tags admit macOS 14.
    - {packages: {torch: '>=2.15'}, arch: arm64, macos: '<15', remedy: {action: install, requirements: ['torch>=2.6,<2.15']}}
    sources: ['https://github.com/pytorch/pytorch/issues/139425', 'https://github.com/pytorch/pytorch/pull/162921']
    verified: 2026-12-29
  - id: torch.no-qr
    severity: warning
    area: gpu
    title: LSTM and GRU cannot be built on this PyTorch's MPS
    effect: Keras makes their initial weights with a QR decomposition, which MPS lacks before PyTorch 2.12, so building
      one raises NotImplementedError.
    fix: Set PYTORCH_ENABLE_MPS_FALLBACK=1, or install PyTorch 2.12 or later.
    canaries: [the initial weights of LSTM and GRU]
    # native_functions.yaml gives linalg_qr an MPS kernel in the wheel of 2.12.0, and none in that of 2.11.0.
    cases: [{packages: {torch: '<2.12'}, arch: arm64, workarounds: [mps-fallback]}]
    sources: [*mps-ops]
    verified: 2026-12-29
  - id: torch.numpy
    severity: error
    title: PyTorch before 2.3 does not work with NumPy 2
    effect: Passing an array to or from it fails with "Numpy is not available".
    fix: Install NumPy 1.
    settled_by: training
    cases: [{packages: {torch: '<2.3', numpy: '>=2'}, system: any, remedy: {action: install, requirements: [numpy<2]}}]
    sources: ['https://github.com/pytorch/pytorch/issues/107302', 'https://github.com/PrincetonUniversity/PsyNeuLink/pull/3232']
    verified: 2026-12-29
  wheels:
  - &keras-39 {names: [keras], arch: &both [arm64, x86_64], macos: '10.9', python: '>=3.9', versions:
      3.0.0 3.0.1 3.0.2 3.0.3 3.0.4 3.0.5 3.1.0 3.1.1 3.2.0 3.2.1 3.3.0 3.3.1 3.3.2 3.3.3 3.4.0 3.4.1 3.5.0 3.6.0 3.7.0
      3.8.0 3.9.0 3.9.1 3.9.2 3.10.0}
  - &keras-310 {<<: *keras-39, python: '>=3.10', versions: 3.11.0 3.11.1 3.11.2 3.11.3 3.12.0 3.12.1 3.12.2 3.12.3 3.12.4}
  - &keras-311 {<<: *keras-39, python: '>=3.11', versions: 3.13.0 3.13.1 3.13.2 3.14.0 3.14.1 3.15.0 3.15.1 3.16.0}
  - {names: [torch], arch: *both, python: '>=3.8,<3.12', versions: 2.0.0 2.0.1 2.1.0 2.1.1 2.1.2}
  - {names: [torch], arch: *both, python: '>=3.8,<3.13', versions: 2.2.0 2.2.1 2.2.2}
  - {names: [torch], arch: [arm64], python: '>=3.8,<3.13', versions: 2.3.0 2.3.1 2.4.0 2.4.1}
  - {names: [torch], arch: [arm64], python: '>=3.9,<3.13', versions: 2.5.0 2.5.1}
  - {names: [torch], arch: [arm64], python: '>=3.9,<3.14', versions: 2.6.0 2.7.0 2.7.1 2.8.0}
  - {names: [torch], arch: [arm64], python: '>=3.10,<3.15', versions: 2.9.0 2.9.1 2.10.0 2.11.0}
  - {names: [torch], arch: [arm64], macos: '14.0', python: '>=3.10,<3.15', versions: 2.12.0 2.12.1 2.13.0 2.14.0 2.14.1}
  - {names: [torch], arch: [arm64], macos: '14.0', python: '>=3.11,<3.16', versions: 2.15.0 2.16.0}

- name: jax
  title: JAX
  packages: [jax, jaxlib]
  alone: <0.4.30
  held:  # from Requires-Dist in the wheels of jax and jax-metal
    jax: &floors
      numpy: {<1.24: <0.4.31, <1.25: <0.5, <1.26: <0.6.2, <2: <0.7.2, <2.1: <0.11, <2.2: <0.12}
      ml-dtypes: {<0.4: <0.4.35, <0.5: <0.6, <0.7: <0.12.2}
      scipy: {<1.10: <0.4.31, <1.11.1: <0.5, <1.12: <0.6.2, <1.13: <0.7.2, <1.14: <0.10, <1.15: <0.11}
    jaxlib: *floors
    jax-metal:
      jaxlib: {<0.4.22: <0.0.6, <0.4.26: <0.0.7, <0.4.34: <0.1.1}
  # Keras imports SciPy on this backend without requiring it, and JAX 0.12.2 no longer brings it.
  unrequired: {scipy>=1.9: '>=0.12.2'}
  recipes:
  - system: darwin
    arch: arm64
    python: '>=3.9'
    requirements: [keras>=3.10, jax>=0.4.30, scipy>=1.9]
    note: It runs on the CPU. Apple's jax-metal works with no JAX after 0.5.0, and has had no release since 2024.
  - system: darwin
    arch: arm64
    macos: '>=14.4'
    python: '>=3.10,<3.14'
    requirements: [keras>=3.10, 'jax>=0.4.34,<0.5.1', 'jaxlib>=0.4.34,<0.5.1', jax-metal==0.1.1]
    gpu: jax-metal
    note: jax-metal is experimental, lacks many ops, and holds JAX at 0.5.0 or earlier.
  - system: darwin
    arch: x86_64
    python: '>=3.9,<3.14'
    requirements: [keras>=3.10, 'jax>=0.4.30,<0.5']
    note: JAX 0.4.38 is the last for Intel Macs.
  - {system: linux, python: '>=3.9', requirements: [keras>=3.10, jax>=0.4.30, scipy>=1.9]}
  keras_needs: {'>=3.12': '>=0.4.30', '>=3': '>=0.4.20'}  # Keras states 0.4.20 throughout, but from 3.12 imports jax.export
  cpu: {variables: {JAX_PLATFORMS: cpu}}
  plugins: [jax-metal, jax-mps, jax-metallib, applejax]
  limits: JAX on a Mac's GPU is experimental. It has no float64, and an op that it lacks raises an error
  sources: [&abandoned 'https://github.com/jax-ml/jax/issues/26968', 'https://github.com/jax-ml/jax/issues/20375']
  issues:
  - id: jax.too-new-for-metal
    severity: error
    area: gpu
    title: jax-metal works with no JAX after 0.5.0
    effect: Making any array fails, with "default_memory_space is not supported". JAX's maintainers take jax-metal to be
      abandoned.
    fix: Go back to JAX 0.5.0, or uninstall jax-metal and run on the CPU. Keras on PyTorch reaches the GPU without a plugin.
    settled_by: training
    cases:
    - packages: &too-new {jax-metal: '', jaxlib: '>=0.5.1'}
      python: '<3.14'
      macos: '>=14.4'
      arch: arm64
      remedy: {action: install, requirements: ['jax>=0.4.34,<0.5.1', 'jaxlib>=0.4.34,<0.5.1', jax-metal==0.1.1]}
    - {packages: *too-new, remedy: &without {action: uninstall, names: [jax-metal]}}
    sources: [*abandoned, 'https://github.com/jax-ml/jax/issues/27062']
    verified: 2026-12-29
  # jax.spmd_mode is in the wheel of JAX 0.6.0 and not in that of 0.6.1. Keras's trainer calls it from 3.0.0 to 3.9.2.
  - id: jax.keras-too-old
    severity: error
    title: Keras before 3.10 does not train on JAX after 0.6.0
    effect: fit() fails with "module 'jax' has no attribute 'spmd_mode'".
    fix: Install Keras 3.10 or later. To keep this Keras, hold jax and jaxlib at 0.6.0 or earlier.
    settled_by: training
    cases: [{packages: {keras: '>=3,<3.10', jax: '>=0.6.1'}, system: any, remedy: {action: install, requirements: [keras>=3.10]}}]
    sources: ['https://github.com/keras-team/keras/pull/21164']
    verified: 2026-12-31
  # The cases are the table and the release note in the description of jax-metal 0.1.1's wheel.
  - id: jax.metal-mismatch
    severity: warning
    area: gpu
    title: This jax-metal is not made for this jaxlib or this macOS
    effect: It is likely to fail as it starts, or on ops such as erf and top_k.
    fix: On macOS 14.4 or later, install jax-metal 0.1.1 with jax and jaxlib 0.5.0. Otherwise uninstall it, and run on the CPU.
    cases:
    - {packages: {jax-metal: '>=0.0.6'}, macos: '<14.4,!=14', remedy: *without}
    - {packages: {jax-metal: ==0.1.1, jaxlib: <0.4.34}}
    - {packages: {jax-metal: '>=0.0.7,<0.1.1', jaxlib: <0.4.26}}
    - {packages: {jax-metal: '>=0.0.7,<0.1.1', jaxlib: '>0.4.30,<0.5.1'}}
    - {packages: {jax-metal: ==0.0.6, jaxlib: '!=0.4.22,!=0.4.23,<0.5.1'}}
    - {packages: {jax-metal: ==0.0.5, jaxlib: '!=0.4.20,!=0.4.21,<0.5.1'}}
    - {packages: {jax-metal: <0.0.5, jaxlib: '>0.4.11,<0.5.1'}}
    sources: ['https://github.com/jax-ml/jax/issues/20338', 'https://github.com/jax-ml/jax/issues/23384']
    verified: 2026-12-29
  wheels:
  - *keras-39
  - *keras-310
  - *keras-311
  - names: &jax [jax, jaxlib]
    arch: *both
    python: '>=3.9,<3.13'
    versions: 0.4.18 0.4.19 0.4.20 0.4.21 0.4.22 0.4.23 0.4.24 0.4.25 0.4.26 0.4.27 0.4.28 0.4.29 0.4.30
  - {names: *jax, arch: *both, python: '>=3.10,<3.13', versions: 0.4.31 0.4.33}
  - {names: *jax, arch: *both, python: '>=3.10,<3.14', versions: 0.4.34 0.4.35 0.4.36 0.4.38}
  - {names: [jax], arch: *both, python: '>=3.10,<3.14', versions: 0.4.37}
  - {names: *jax, arch: [arm64], python: '>=3.10,<3.14', versions: 0.5.0 0.5.1 0.5.3 0.6.0 0.6.1 0.6.2}
  - {names: [jax], arch: [arm64], python: '>=3.10,<3.14', versions: 0.5.2}
  - {names: *jax, arch: [arm64], python: '>=3.11,<3.14', versions: 0.7.0}
  - names: *jax
    arch: [arm64]
    python: '>=3.11,<3.15'
    versions: 0.7.1 0.7.2 0.8.0 0.8.1 0.8.2 0.8.3 0.9.0 0.9.0.1 0.9.1 0.9.2 0.10.0 0.10.1 0.10.2
  - {names: *jax, arch: [arm64], python: '>=3.12,<3.15', versions: 0.11.0}
  - {names: *jax, arch: [arm64], python: '>=3.12,<3.16', versions: 0.11.1 0.11.2 0.12.0 0.12.0.1 0.12.1 0.12.2}
  - {names: [jax-metal], arch: *both, python: '>=3.8', versions: 0.0.2 0.0.3 0.0.4 0.0.5 0.1.0}
  - {names: [jax-metal], arch: *both, macos: '13.0', python: '>=3.8', versions: 0.0.6 0.0.7 0.1.1}
