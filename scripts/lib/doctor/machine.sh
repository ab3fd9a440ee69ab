# What the doctor makes of the driver and its GPUs.
# shellcheck shell=bash

examine_driver() {
    local facts word cuda path
    facts=$(probe driver) || facts="absent it ended its caller with status $?"
    read -r word cuda path <<<"$facts"
    if [[ $word == absent ]]; then
        finding problem "the driver does not load: ${facts#absent }" \
            "Install NVIDIA's driver, or add its libcuda.so.1's directory to LD_LIBRARY_PATH." \
            "On a cluster, run this on a GPU node. Start a container with --gpus all or --nv."
        return
    fi

    path=$(realpath -- "$path")
    if [[ $facts == *$'\n'stub* ]]; then
        finding problem "the driver is only the toolkit's stub ($path)" \
            "Take that directory out of LD_LIBRARY_PATH, and install NVIDIA's driver."
        return
    elif [[ $facts == *$'\n'lacks* ]]; then
        finding problem "the driver is too old: it supports CUDA $cuda ($path)" \
            "Slipstream needs ${facts##*lacks }, and without it leaves programs untouched." \
            "Install a driver for CUDA 12.4 or later."
    else
        finding ok "the driver is new enough: it supports CUDA $cuda ($path)"
    fi
    examine_gpus
}

examine_gpus() {
    local facts word details gpus=0 with_hmm=0 without_concurrency=0
    local ordinal capability hmm concurrent name
    facts=$(probe gpus) || facts="failed it hung or crashed (status $?)"
    while read -r word details; do
        if [[ $word != gpu ]]; then
            explain_no_gpu "$word" "$details"
            continue
        fi
        read -r ordinal capability hmm concurrent name <<<"$details"
        finding ok "GPU $ordinal: $name, compute capability $capability"
        ((with_hmm += hmm, without_concurrency += !concurrent, ++gpus))
    done <<<"$facts"
    ((gpus)) || return 0

    ((gpus == 1)) || finding note "$gpus GPUs are visible" \
        "A process gains on each GPU that it uses, but keeps its waits once it enables peer access."
    if ((with_hmm)); then
        finding note "HMM is on: kernels can reach ordinary host memory" \
            "After an upload of more than 64 KiB, waits are real behind kernels that load pointers or" \
            "have no summary; slipstream inspect lists them. If the program's kernels" \
            "touch only what their arguments point to, say so with SLIPSTREAM_REACH=arguments."
    else
        finding ok "HMM is off: kernels cannot reach ordinary host memory"
    fi
    ((without_concurrency == 0)) || finding note "managed memory is not concurrent, as under WSL" \
        "A program that uses managed memory runs as before. To speed it up, use native Linux."
}

# explain_no_gpu none|failed [ERROR]
explain_no_gpu() {
    local hidden_by=${CUDA_VISIBLE_DEVICES+ (CUDA_VISIBLE_DEVICES is ${CUDA_VISIBLE_DEVICES@Q})}
    if [[ $1 == none ]]; then
        finding problem "no GPU is visible$hidden_by" \
            "Check nvidia-smi and CUDA_VISIBLE_DEVICES. In a job or a container, ask for a GPU."
    else
        finding problem "the driver does not work: $2" \
            "CUDA programs will fail with or without Slipstream. See what nvidia-smi says. After" \
            "a driver upgrade, restart the machine."
    fi
}
