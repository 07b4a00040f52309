#include "ui/draw/font.h"

#include "ui/draw/canvas.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_GLYPH_H
#include <stdlib.h>

/* Room for ASCII in eight sizes. A glyph that lands on a taken slot replaces the one there. */
enum { CACHE_SLOTS = 1024, SLOTS_PER_SIZE = 128, REPLACEMENT_CHARACTER = 0xfffd };

struct font {
    FT_Library library;
    FT_Face face;
    struct glyph_slot {
        uint32_t character;
        int size_px;
        FT_Glyph glyph;
    } cache[CACHE_SLOTS];
};

static FT_Error load_face(struct font *font)
{
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:scalable=true");
    FcPattern *match = NULL;
    FcResult result = FcResultOutOfMemory;
    if (config && wanted && FcConfigSubstitute(config, wanted, FcMatchPattern)) {
        result = FcResultNoMatch;
        FcDefaultSubstitute(wanted);
        match = FcFontMatch(config, wanted, &result);
    }

    FcChar8 *path;
    int index;
    FT_Error error =
        result == FcResultOutOfMemory ? FT_Err_Out_Of_Memory : FT_Err_Cannot_Open_Resource;
    if (match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch &&
        FcPatternGetInteger(match, FC_INDEX, 0, &index) == FcResultMatch)
        error = FT_New_Face(font->library, (const char *)path, index, &font->face);
    if (match)
        FcPatternDestroy(match);
    if (wanted)
        FcPatternDestroy(wanted);
    if (config)
        FcConfigDestroy(config);
    return error;
}

bool font_open(struct font **font)
{
    *font = calloc(1, sizeof **font);
    FT_Error error = *font ? FT_Init_FreeType(&(*font)->library) : FT_Err_Out_Of_Memory;
    if (!error)
        error = load_face(*font);
    if (error) {
        font_close(*font);
        *font = NULL;
    }
    return error != FT_Err_Out_Of_Memory;
}

void font_close(struct font *font)
{
    if (!font)
        return;
    for (int i = 0; i < CACHE_SLOTS; i++)
        FT_Done_Glyph(font->cache[i].glyph);
    FT_Done_FreeType(font->library);
    free(font);
}

/* NULL if it cannot be rendered. */
static FT_BitmapGlyph find_glyph(struct font *font, uint32_t character, int size_px)
{
    struct glyph_slot *slot =
        &font->cache[(character + (uint32_t)size_px * SLOTS_PER_SIZE) % CACHE_SLOTS];
    if (slot->character != character || slot->size_px != size_px) {
        FT_Done_Glyph(slot->glyph);
        *slot = (struct glyph_slot){character, size_px, NULL};
        FT_Int32 flags = FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT;
        if (FT_Set_Pixel_Sizes(font->face, 0, (FT_UInt)size_px) == 0 &&
            FT_Load_Char(font->face, character, flags) == 0)
            FT_Get_Glyph(font->face->glyph, &slot->glyph);
    }
    return (FT_BitmapGlyph)slot->glyph;
}

/* The glyph of the character at *text, which moves past it. */
static FT_BitmapGlyph next_glyph(struct font *font, int size_px, const char **text, const char *end)
{
    FcChar32 character;
    int bytes = FcUtf8ToUcs4((const FcChar8 *)*text, &character, (int)(end - *text));
    *text += bytes > 0 ? bytes : 1;
    return find_glyph(font, bytes > 0 ? character : REPLACEMENT_CHARACTER, size_px);
}

static int advance_px(FT_BitmapGlyph glyph)
{
    return glyph ? (int)((glyph->root.advance.x + 0x8000) >> 16) : 0;
}

int font_measure(struct font *font, int size_px, const char *text, size_t length)
{
    int width = 0;
    for (const char *end = text + length; font && text < end;)
        width += advance_px(next_glyph(font, size_px, &text, end));
    return width;
}

void font_draw(struct font *font, int size_px, const char *text, size_t length,
               const struct bitmap *bitmap, int x, int y, uint32_t colour)
{
    for (const char *end = text + length; font && text < end;) {
        FT_BitmapGlyph glyph = next_glyph(font, size_px, &text, end);
        if (!glyph)
            continue;
        struct bitmap mask = {glyph->bitmap.buffer, (size_t)glyph->bitmap.pitch,
                              (int)glyph->bitmap.width, (int)glyph->bitmap.rows, 1};
        bitmap_stencil(bitmap, x + glyph->left, y - glyph->top, &mask, colour);
        x += advance_px(glyph);
    }
}
