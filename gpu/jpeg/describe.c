#include "jpeg/describe.h"

#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

enum { MAX_BYTES = 1 << 26 }; /* so that an int can count the bits */

static bool is_one_baseline_scan(const struct jpeg_decompress_struct *jpeg)
{
    if (jpeg->progressive_mode || jpeg->arith_code || jpeg->data_precision != 8 ||
        jpeg->comps_in_scan != jpeg->num_components)
        return false;
    for (int i = 0; i < jpeg->comps_in_scan; i++) {
        const jpeg_component_info *component = jpeg->cur_comp_info[i];
        if (component->component_index != i || component->dc_tbl_no >= JPEG_FIRST_AC_TABLE ||
            component->ac_tbl_no >= JPEG_TABLES - JPEG_FIRST_AC_TABLE)
            return false;
    }
    return true;
}

static void copy_codes(const JHUFF_TBL *table, struct jpeg_code_list *list)
{
    memcpy(list->counts, table->bits, sizeof list->counts);
    memcpy(list->values, table->huffval, sizeof list->values);
}

static void add_component(const struct jpeg_decompress_struct *jpeg, int index,
                          struct jpeg_description *description)
{
    const jpeg_component_info *component = &jpeg->comp_info[index];
    struct jpeg_layout *layout = &description->layout;
    const int dc_table = component->dc_tbl_no;
    const int ac_table = JPEG_FIRST_AC_TABLE + component->ac_tbl_no;
    layout->components[index] =
        (struct jpeg_component){.width = (int)component->downsampled_width,
                                .height = (int)component->downsampled_height,
                                .across = component->MCU_width,
                                .down = component->MCU_height,
                                .first = layout->mcu_blocks,
                                .ac_table = ac_table};
    for (int i = 0; i < component->MCU_blocks; i++) {
        const int shift = 2 * layout->mcu_blocks++;
        layout->block_components |= (unsigned)index << shift;
        layout->block_tables |= (unsigned)(component->dc_tbl_no | component->ac_tbl_no << 1)
                                << shift;
    }
    copy_codes(jpeg->dc_huff_tbl_ptrs[component->dc_tbl_no], &description->lists[dc_table]);
    copy_codes(jpeg->ac_huff_tbl_ptrs[component->ac_tbl_no], &description->lists[ac_table]);
    memcpy(description->quantisers[index], component->quant_table->quantval,
           sizeof *description->quantisers);
}

void jpeg_describe(struct jpeg_decompress_struct *jpeg, const uint8_t *data, size_t size,
                   camsieve_format format, struct jpeg_description *description)
{
    const bool is_planes =
        jpeg->raw_data_out || (format == CAMSIEVE_FORMAT_GREY && jpeg->num_components == 1);
    if (!is_planes || !is_one_baseline_scan(jpeg) || size > MAX_BYTES)
        return;
    const size_t header_bytes = (size_t)(jpeg->src->next_input_byte - data);
    jpeg_start_decompress(jpeg);
    for (int i = 0; i < jpeg->num_components; i++)
        add_component(jpeg, i, description);

    struct jpeg_layout *layout = &description->layout;
    const int mcus = (int)(jpeg->MCUs_per_row * jpeg->MCU_rows_in_scan);
    const int interval = jpeg->restart_interval ? min_int((int)jpeg->restart_interval, mcus) : mcus;
    layout->mcus_across = (int)jpeg->MCUs_per_row;
    layout->blocks = mcus * layout->mcu_blocks;
    layout->segment_blocks = interval * layout->mcu_blocks;

    /* A block takes two bits at least. So a header alone cannot make the decoder ask for memory. */
    if ((size_t)layout->blocks <= 4 * (size - header_bytes))
        description->header_bytes = header_bytes;
}
