"""The words of a character sheet, apart from those that an era's rules read."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRIVATE = _names("""
    about address age appearance background backstory bio biography comment comments concept contact contacts
    description discord email enemies ethnicity eyes family gender goals hair height history legal_name licenses
    mugshot note notes personality phone played_by player player_name player_s_name playername portrait pronouns
    real_name remarks secret secrets sex sin sins skin title weight""")
"""Neither printed nor stored."""
PRIVATE_ENDINGS = _names("background backstory bio contacts description note notes player secret secrets")
"""As in 'GM notes'."""

NAMES = {"name": "name", "character_name": "name", "alias": "alias", "street_name": "alias", "handle": "alias"}
DECKS = _names("deck cyberdeck")
POOLS = _names("dice_pools pools")
HEADINGS = (
    DECKS
    | POOLS
    | _names("""
    attribute attributes character character_sheet deck_stats decker derived living_persona matrix
    matrix_attributes mental mental_attributes persona physical physical_attributes special stat stats""")
)
"""They only sort a sheet, and say nothing of the character."""

ITEM_COLUMNS = _names("attribute attributes field item program skill stat utility")
RATING_COLUMNS = _names("level rank ranks rating rtg score value")
INITIALS = {
    name[0]: name for name in _names("agility body charisma int logic magic quickness reaction strength willpower")
}
"""Over the columns of a stat block. Each era has its own Int."""

OTHER_STATS = _names("""
    active_memory agi agility archetype armor armor_rating astral_initiative astral_pool ballistic cash charisma
    combat_pool composure condition_monitor control_pool cost edge_points ess essence good_karma iccm icon impact
    initiation initiative initiative_dice judge_intentions karma lifestyle lift_carry load load_speed magic
    matrix_condition_monitor matrix_initiative memory mental_limit metatype movement notoriety nuyen overflow
    physical_limit physical_monitor program_limit program_slots public_awareness quickness race reality_filter
    reputation social_limit spell_pool storage storage_memory str street_cred strength stun_monitor submersion
    task_pool total_karma""")

OTHER_SKILLS = _names("""
    athletics automatics bike biotech blades car clubs compiling computer_b_r computer_theory con decompiling
    demolitions disguise electronics electronics_b_r etiquette firearms first_aid forgery gunnery gymnastics
    intimidation leadership locksmith longarms negotiation palming perception pilot_ground_craft pistols
    registering running sneaking stealth tasking tracking unarmed_combat""")

LISTS = {
    name: kind
    for kind, names in {
        "programs": "programs utilities cyberprograms operational offensive defensive persona_programs loaded_programs",
        "gear": "gear equipment cyberware bioware augmentations implants weapons vehicles drones commlink modules",
        "qualities": "qualities positive_qualities negative_qualities edges flaws",
        "complex forms": "complex_forms",
        "sprites": "sprites",
        "echoes": "echoes",
        "specializations": "specializations specialisations",
        "skills": "skills active_skills skill_groups",
        "knowledge": "knowledge knowledge_skills languages",
        "other": "spells powers adept_powers",
    }.items()
    for name in names.split()
}
"""Each key that holds a list, and the kind of thing in it."""
_SORTS = _names("active combat common defense defensive hacking matrix offensive operational other persona special")


def kind_of_list(name: str) -> str:
    """Nothing if the name is no list's. 'Matrix skills' are skills, but 'wanted programs' are not the decker's."""
    *sorts, last = name.split("_")
    if name in LISTS or last not in LISTS:
        return LISTS.get(name, "")
    return LISTS[last] if _SORTS.issuperset(sorts) else "other"


DETAILS = "details"
"""The kind of what is left over from something that was read. It may bear on the odds, so none goes unnamed."""
KINDS = (DETAILS, *dict.fromkeys(LISTS.values()))

ASSUMPTIONS = {
    "array": "The deck's array is dealt in order to Attack, Sleaze, Data Processing and Firewall",
    "brackets": "Where a rating has a lower one in brackets, the lower one is used",
    "hot": "The deck is played as a hot one, although it is set otherwise",
    "io": "The deck has no I/O speed in Foundry, so it gets the usual one, unless decker.io sets it",
    "karma": "A metahuman's Karma Pool starts at 2, as it does in Foundry without the More Metahumans rule",
    "loaded": "Where there is room, programs that Foundry has in storage are taken as loaded",
    "private": "A stat that stands among notes or other private entries is skipped with them",
    "slots": "The deck runs a program for each point of Device Rating, whatever its own limit",
    "totals": "Chummer's export has totals, which include any implant or quality, even one said to play no part",
    "unequipped": "Programs that are not equipped in Chummer run too, where the deck has room",
    "wired": "A skill from a hardwire or a skillsoft is played as a learned one, so Edge may be spent on it",
    "other": "Something else was assumed in reading the sheet",
}
"""A stored sheet holds their names, and so none of the file's own words."""
