#include "gpu/memory/side_table.h"

#include <malloc.h>

#include "gpu/memory/space.h"

static SideEntry *slot_of(SideTable *table, const Region *region) {
  unsigned chunk = side_table_chunk(region);
  if (!table->chunks[chunk]) {
    SideEntry *made = alloc_zeroed(side_table_chunk_length(chunk), sizeof *made), *none = NULL;
    if (!atomic_compare_exchange_strong(&table->chunks[chunk], &none, made)) free(made);
  }
  return table->chunks[chunk] + side_table_place(region, chunk);
}

void *side_table_offer(SideTable *table, const Region *region, void *entry) {
  void *earlier = NULL;
  if (atomic_compare_exchange_strong(slot_of(table, region), &earlier, entry)) return entry;
  table->free_entry(entry);
  return earlier;
}

void side_table_remove(SideTable *table, const Region *region) {
  if (side_table_get(table, region))
    table->free_entry(atomic_exchange(slot_of(table, region), NULL));
}

bool side_table_clear(SideTable *table) {
  bool had_any = false;
  for (unsigned chunk = 0; chunk < SIDE_TABLE_CHUNKS; chunk++) {
    SideEntry *entries = table->chunks[chunk];
    if (!entries) continue;
    table->chunks[chunk] = NULL;
    for (size_t i = 0; i < side_table_chunk_length(chunk); i++) {
      if (!entries[i]) continue;
      table->free_entry(entries[i]);
      had_any = true;
    }
    free(entries);
  }
  return had_any;
}

void side_table_attach(SideTable *table, AddressSpace *memory) {
  VEC_PUSH(&memory->side_tables, table);
}

void side_table_detach(SideTable *table, AddressSpace *memory) {
  size_t kept = 0;
  VEC_FOR_EACH (each, &memory->side_tables)
    if (*each != table) memory->side_tables.items[kept++] = *each;
  memory->side_tables.count = kept;
  side_table_clear(table);
}

bool side_tables_drop(AddressSpace *memory) {
  bool had_any = false;
  VEC_FOR_EACH (table, &memory->side_tables) had_any |= side_table_clear(*table);
  if (had_any) malloc_trim(0);
  return had_any;
}
