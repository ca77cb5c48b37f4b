# These results come from several toolchains, so offload-explorer must be on PATH and have them all.
# switch ID: the commands that follow run with that toolchain, whatever was set before.
own_path=$PATH
switch() {
    settings=$(offload-explorer toolchains env -- "$1") || exit 2
    eval "$settings"
    export LLVM_BIN="$TOOLCHAIN/llvm/bin" CUDA_PATH="$TOOLCHAIN/cuda" ROCM_PATH="$TOOLCHAIN/rocm"
    PATH=$LLVM_BIN:$own_path
}
