// Does some knowledge include a moment? The search walks the graph from young to old, and sums up
// what it passes in a vector clock, which serves later questions about the same knowledge. Under a
// lock it stops early: whoever reaches a node of the lock's signal knows all the earlier ones.
#include "gpu/observe/check/race/history.h"

enum {
  STEPS_BEFORE_LOOKING_UP = 12,
  BRIEF_STEPS = 48,
  MOST_WAYS = 4,
  MOST_MILESTONES_PASSED = 4 * WARP_SIZE
};

typedef struct {
  History *history;
  Moment moment;
  WarpPast *warp; // the moment's
  Release *found;
  bool is_found;
  Knowledge oldest; // no older node covers the moment
  // The first sends that cover it. One is usually the unlocking that followed.
  Knowledge ways[2 * MOST_WAYS];
  unsigned way_count;
} Question;

static void push(History *history, Knowledge node) {
  size_t i = VEC_PUSH(&history->frontier, node);
  Knowledge *heap = history->frontier.items;
  for (; i > 0 && heap[(i - 1) / 2] < node; i = (i - 1) / 2) heap[i] = heap[(i - 1) / 2];
  heap[i] = node;
}

static Knowledge take_youngest(History *history) {
  Knowledge *heap = history->frontier.items, youngest = heap[0];
  size_t count = --history->frontier.count, i = 0;
  for (size_t child; (child = 2 * i + 1) < count; i = child) {
    if (child + 1 < count && heap[child + 1] > heap[child]) child++;
    if (heap[child] < heap[count]) break;
    heap[i] = heap[child];
  }
  heap[i] = heap[count];
  return youngest;
}

static void raise_clock(History *history, const Node *node) {
  WarpPast *warp = node->warp;
  BlockPast *block = warp->block;
  if (block->search != history->search || block->known_before < node->block_before)
    block->known_before = node->block_before;
  if (!warp->known_before) warp->known_before = ARENA_NEW(&history->arena, Time, WARP_SIZE);
  Time *known = warp->known_before;
  if (warp->search != history->search) memset(known, 0, WARP_SIZE * sizeof *known);
  block->search = warp->search = history->search;
  if (node->warp_before)
    FOR_ALL_LANES (lane)
      known[lane] = known[lane] > node->warp_before ? known[lane] : node->warp_before;
  FOR_EACH_LANE (lane, node->lanes)
    known[lane] = known[lane] > node->time ? known[lane] : node->time;
}

static void offer(Question *question, Release release) {
  if (question->is_found || !release_covers(&release, question->moment)) return;
  *question->found = release;
  question->is_found = true;
}

static void offer_clock(Question *question) {
  const WarpPast *warp = question->warp;
  Moment moment = question->moment;
  Release known = {moment.block, moment.warp, .lanes = 0};
  if (warp->block->search == question->history->search)
    known.block_before = warp->block->known_before;
  if (warp->search == question->history->search && known.block_before <= moment.time) {
    known.time = warp->known_before[moment.lane];
    FOR_ALL_LANES (lane)
      known.lanes |= (PackedLanes)(warp->known_before[lane] >= known.time) << lane;
  }
  offer(question, known);
}

static bool is_reached(const History *history, Knowledge knowledge) {
  if (!history_keeps(history, knowledge)) return false;
  const Node *node = history_node(history, knowledge);
  if (node->search == (uint32_t)history->search) return true;
  if (!node->carrier) return false;
  const Carrier *carrier = &history->carriers.items[node->carrier - 1];
  return carrier->search == history->search && carrier->reached >= knowledge;
}

static void reach(Question *question, Knowledge knowledge) {
  History *history = question->history;
  if (!history_keeps(history, knowledge)) return;
  Node *node = history_node(history, knowledge);
  if (node->search == (uint32_t)history->search) return;
  node->search = (uint32_t)history->search;
  push(history, knowledge);
  if (node->carrier) {
    Carrier *carrier = &history->carriers.items[node->carrier - 1];
    if (carrier->search != history->search || carrier->reached < knowledge)
      carrier->reached = knowledge;
    carrier->search = history->search;
  }
  if (!node->warp) return;
  raise_clock(history, node);
  if (node->warp->block == question->warp->block) offer(question, node_release(node));
}

// Questions are mostly about the recent past, so this gallops back from the end.
static size_t first_after(const Milestones *list, Time time) {
  size_t low = 0, high = list->count;
  for (size_t leap = 1; low < high; leap *= 2) {
    size_t middle = high - low > 2 * leap ? high - leap : (low + high) / 2;
    if (list->items[middle].time <= time) {
      low = middle + 1;
      leap = high;
    } else {
      high = middle;
      leap = leap < high ? leap : high;
    }
  }
  return low;
}

static void find_ways(Question *question, const Milestones *sends) {
  size_t first = first_after(sends, question->moment.time);
  unsigned most = question->way_count + MOST_WAYS;
  for (size_t i = first; i < sends->count && i - first < MOST_MILESTONES_PASSED; i++) {
    Knowledge sent = sends->items[i].node;
    // The first may cover the lanes of others, through a __syncwarp.
    if ((i > first && !has_lane(sends->items[i].lanes, question->moment.lane)) ||
        !history_keeps(question->history, sent))
      continue;
    Release release = node_release(history_node(question->history, sent));
    if (release_covers(&release, question->moment)) question->ways[question->way_count++] = sent;
    if (question->way_count == most) return;
  }
}

static void look_up(Question *question) {
  const BlockPast *block = question->warp->block;
  question->oldest =
      block->releases.items[first_after(&block->releases, question->moment.time)].node;
  find_ways(question, &question->warp->sends);
  find_ways(question, &block->sends);
}

static void offer_short_cuts(Question *question) {
  const History *history = question->history;
  for (unsigned i = 0; i < question->way_count; i++)
    if (is_reached(history, question->ways[i]))
      offer(question, node_release(history_node(history, question->ways[i])));
  if (is_reached(history, question->warp->found_in)) offer(question, question->warp->found);
}

static Answer search(Question *question, bool is_brief) {
  History *history = question->history;
  size_t steps = 0;
  for (; !question->is_found; steps++) {
    bool has_ended = !history->frontier.count;
    if (!question->oldest && (steps == STEPS_BEFORE_LOOKING_UP || has_ended)) look_up(question);
    if (question->oldest) offer_short_cuts(question);
    if (question->is_found) break;
    if (has_ended || history->frontier.items[0] < question->oldest ||
        !history_keeps(history, history->frontier.items[0])) {
      if (history_keeps(history, question->oldest)) return ANSWER_NO;
      history->is_full |= !is_brief;
      return ANSWER_UNSURE;
    }
    if (is_brief && steps == BRIEF_STEPS) return ANSWER_UNSURE;
    Knowledge youngest = take_youngest(history);
    for (int part = 0; part < 2; part++)
      reach(question, node_part(history_node(history, youngest), youngest, part));
  }
  if (steps > STEPS_BEFORE_LOOKING_UP) {
    question->warp->found_in = history->root;
    question->warp->found = *question->found;
  }
  return ANSWER_YES;
}

// The past of the moment's warp, or NULL if no release can cover any of its lanes then.
static WarpPast *past_after(History *history, Moment moment) {
  BlockPast *block = history_block(history, moment.block);
  if (!block) return NULL;
  WarpPast *warp = history_warp(history, block, moment.warp);
  return moment.time < block->released_before || moment.time < warp->released_before ? warp : NULL;
}

bool history_may_cover(History *history, Moment moment) {
  return past_after(history, moment) != NULL;
}

Answer history_find(History *history, Knowledge known, Moment moment, bool is_brief,
                    Release *found) {
  Question question = {history, moment, past_after(history, moment), .found = found};
  if (!question.warp) return ANSWER_NO;
  if (history->root == known) {
    offer_clock(&question);
  } else {
    history->root = known;
    if (!(uint32_t)++history->search) history->search++; // a new node has 0
    history->frontier.count = 0;
    reach(&question, known);
  }
  return search(&question, is_brief);
}
