#!/bin/sh
# Prints measured.tsv for the GPU in this machine. Needs nvcc, Nsight Compute and the right to read its counters.
set -eu
source=$(dirname "$0")/patterns.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

global=l1tex__t_sectors_pipe_lsu_mem_global_op_OP.sum,l1tex__t_requests_pipe_lsu_mem_global_op_OP.sum
shared=l1tex__data_pipe_lsu_wavefronts_mem_shared_op_OP.sum,smsp__inst_executed_op_shared_OP.sum
metrics=$(echo "$global,$shared" | sed s/OP/ld/g),$(echo "$global,$shared" | sed s/OP/st/g)

nvcc -arch=native -o "$work/patterns" "$source"
ncu --csv --print-kernel-base function --print-units base --metrics "$metrics" "$work/patterns" >"$work/counts.csv"

awk -F '","' -v global="$global" -v shared="$shared" '
  BEGIN { print "kernel\tline\tspace\top\ttransactions_per_request" }
  FILENAME ~ /csv$/ {
    if (NF < 6) next
    value = $NF
    gsub(/[",]/, "", value)
    name = $5
    sub(/\(.*/, "", name)
    count[name, $(NF - 2)] = value
    next
  }
  /^__global__/ { split($0, words, /[ (]/); kernel = words[3] }
  /\/\/ PROBE/ {
    last = split($0, words, " ")
    pair = words[last - 1] == "global" ? global : shared
    gsub(/OP/, words[last] == "load" ? "ld" : "st", pair)
    split(pair, metric, ",")
    ratio = count[kernel, metric[1]] / count[kernel, metric[2]]
    print kernel "\t" FNR "\t" words[last - 1] "\t" words[last] "\t" ratio
  }
' "$work/counts.csv" "$source"
