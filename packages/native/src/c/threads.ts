// How generated C shares a batch's blocks among threads.

const ATOMICS = `#define READ(x) __atomic_load_n(&(x), __ATOMIC_SEQ_CST)
#define WRITE(x, value) __atomic_store_n(&(x), value, __ATOMIC_SEQ_CST)
#define ADD(x, amount) __atomic_fetch_add(&(x), amount, __ATOMIC_SEQ_CST)`;

const START = `static int start(pthread_t *thread, void *(*job)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 << 20);
  const int failed = pthread_create(thread, &attributes, job, argument);
  pthread_attr_destroy(&attributes);
  return !failed;
}`;

/** The most threads that a call may ask for. */
const SEATS = 1024;

/** What `runBlocks` calls. It needs `SUMS` and `SUM_LANES`. */
export const blocks = `
enum { MERGE_PARTS = SUMS > 4096 ? 8 : 1 };
typedef struct {
  int32_t firstRow, rows, blockRows;
  const double *parameters;
  double *const *columns, *const *outputs;
  /* One set for each block, or else one in all that the blocks add to in turn. */
  double *sums;
  int merges;
  int64_t nextBlock;
  /* For each part of the sums, how many blocks have been added: so one thread can follow close behind another. */
  int64_t merged[MERGE_PARTS];
} Batch;

${ATOMICS}
static int beginBlock(Batch *batch, int64_t *start, int64_t *end) {
  *start = ADD(batch->nextBlock, 1) * batch->blockRows;
  if (*start >= batch->rows) return 0;
  *end = *start + batch->blockRows < batch->rows ? *start + batch->blockRows : batch->rows;
  return 1;
}

/* Leaves the totals zero, for the next block. */
static void endBlock(Batch *batch, int64_t start, double *totals) {
  if (SUMS == 0) return;
  for (int64_t k = 0; SUM_LANES > 1 && k < SUMS; k++) {
    double total = 0;
    EACH(SUM_LANES) total += totals[k * SUM_LANES + i];
    totals[k] = total;
  }
  const int64_t block = start / batch->blockRows;
  double *sums = batch->merges ? batch->sums : batch->sums + block * SUMS;
  /* They are zero already, but a fresh page that is read before it is written faults twice, stopping all threads. */
  if (!batch->merges) memset(sums, 0, 8L * SUMS);
  for (int64_t part = 0, k = 0; part < MERGE_PARTS; part++) {
    const int64_t end = SUMS * (part + 1) / MERGE_PARTS;
    while (batch->merges && READ(batch->merged[part]) != block) sched_yield();
    for (; k + WIDTH / 2 <= end; k += WIDTH / 2) {
      *(HalfDoubles *)(sums + k) += *(HalfDoubles *)(totals + k);
      *(HalfDoubles *)(totals + k) = (HalfDoubles){0};
    }
    for (; k < end; k++) sums[k] += totals[k], totals[k] = 0;
    ADD(batch->merged[part], 1);
  }
  memset(totals + SUMS, 0, 8L * SUMS * (SUM_LANES - 1));
}
`;

/** The entry points. They need `runBlocks` and `SCRATCH_BYTES`, and return whether all the work was done. */
export const dispatcher = `
/* Allocates the scratch memory if there is none yet. */
static __attribute__((noinline)) void workIn(char **scratch, Batch *batch) {
  if (!*scratch) {
    void *memory;
    if (posix_memalign(&memory, 64, SCRATCH_BYTES + 8L * SUMS * SUM_LANES + 64)) return;
    *scratch = memory;
    memset(*scratch + SCRATCH_BYTES, 0, 8L * SUMS * SUM_LANES);
  }
  runBlocks(batch, *scratch, (double *)(*scratch + SCRATCH_BYTES));
}

static void *work(void *batch) {
  char *scratch = 0;
  workIn(&scratch, batch);
  free(scratch);
  return 0;
}

${START}
/* With no threads the caller does the work. */
int run(int32_t firstRow, int32_t rows, int32_t blockRows, const double *parameters,
        double *const *columns, double *const *outputs, double *sums, int threads) {
  Batch batch = {firstRow, rows, blockRows, parameters, columns, outputs, sums};
  if (threads == 0) work(&batch);
  pthread_t started[threads + 1];
  int count = 0;
  EACH(threads) count += start(&started[count], work, &batch);
  EACH(count) pthread_join(started[i], 0);
  return batch.nextBlock * blockRows >= rows;
}

/* Each seat of the team keeps its memory for the next batch. */
static char *scratchOf[${SEATS}];

static void workAt(void *batch, int seat) {
  if (seat < 0) work(batch);
  else workIn(&scratchOf[seat], batch);
}

__attribute__((destructor)) static void release(void) {
  EACH(${SEATS}) free(scratchOf[i]);
}

int runNow(int32_t firstRow, int32_t rows, int32_t blockRows, const double *parameters,
           double *const *columns, double *const *outputs, double *sums, int threads,
           void (*share)(void (*)(void *, int), void *, int)) {
  Batch batch = {firstRow, rows, blockRows, parameters, columns, outputs, sums, 1};
  share(workAt, &batch, threads);
  return batch.nextBlock * blockRows >= rows;
}
`;

/**
 * A library of its own, so that all the kernels of a loop have the same helpers. Waking a thread takes as long as a
 * short batch, so they look out for the next one a while before they end.
 */
export const team = `#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <time.h>
${ATOMICS}
${START}

enum { LINGER_NANOSECONDS = 500000 };
typedef struct { void (*work)(void *, int); void *batch; } Job;
typedef struct { pthread_t thread; int started, ended, called; } __attribute__((aligned(64))) Helper;
static Helper helpers[${SEATS}];
static Job *current;
static int callers, busy;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *help(void *argument) {
  Helper *self = argument;
  for (int64_t idleSince = now(); now() - idleSince < LINGER_NANOSECONDS; sched_yield()) {
    if (!READ(self->called)) continue;
    WRITE(self->called, 0);
    /* While a helper is busy, the caller keeps the job that it may have seen. */
    ADD(busy, 1);
    Job *job = READ(current);
    if (job) job->work(job->batch, self - helpers);
    ADD(busy, -1);
    idleSince = now();
  }
  WRITE(self->ended, 1);
  return 0;
}

static void call(Helper *helper) {
  WRITE(helper->called, 1);
  if (helper->started && !READ(helper->ended)) return;
  if (helper->started) pthread_join(helper->thread, 0);
  helper->ended = 0;
  helper->started = start(&helper->thread, help, helper);
}

/* The caller has seat 0, and never waits for a helper to start. A second caller at the same time has no seat. */
static void share(void (*work)(void *, int), void *batch, int threads) {
  if (ADD(callers, 1) > 0) work(batch, -1);
  else {
    Job job = {work, batch};
    WRITE(current, &job);
    for (int seat = 1; seat < threads; seat++) call(&helpers[seat]);
    work(batch, 0);
    WRITE(current, 0);
    while (READ(busy) > 0) sched_yield();
  }
  ADD(callers, -1);
}

void *addressOfShare(void) { return share; }

/* Helpers run this library's code, so they must be gone before it is unloaded. */
__attribute__((destructor)) static void dismiss(void) {
  for (int seat = 1; seat < ${SEATS}; seat++) if (helpers[seat].started) pthread_join(helpers[seat].thread, 0);
}
`;
