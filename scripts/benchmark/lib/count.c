// A plug-in for qemu 7 that prints how many instructions a program executed. Debian ships no header for it.
#include <stdint.h>
#include <stdio.h>

struct block;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const struct block *);

int qemu_plugin_version = 1;

// Each thread has a counter in a cache line of its own.
enum { threads = 1024 };
static uint64_t counts[threads][8];

static void executed(unsigned thread, void *instructions) { counts[thread % threads][0] += (uintptr_t)instructions; }

static void translated(uint64_t id, struct block *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, executed, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void ended(uint64_t id, void *data) {
  double total = 0;
  for (int thread = 0; thread < threads; thread++) total += counts[thread][0];
  fprintf(stderr, "instructions %.0f\n", total);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
  qemu_plugin_register_atexit_cb(id, ended, NULL);
  return 0;
}
