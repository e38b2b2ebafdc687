"""What the decker knows. It holds no Overwatch Score, no attribute of the host's, and no alarm not yet shown."""

from simcore.engine import State


class Knowledge(State):
    # Of themselves
    fullest_monitor: int  # as a percentage
    silent: bool
    locked: bool
    berserk: bool
    bears_mark: bool
    can_jack_out: bool
    can_spike: bool
    can_hide: bool
    can_spare_action: bool  # An interrupt would cost no action that is needed this turn.
    # Of the job
    visits_left: int
    tried: bool  # anything, on this visit
    marked: bool
    inside: bool
    found: bool  # the file that they are after: the job's, and then one of paydata
    protection: int  # that file's rating
    data_bomb: int
    needs_file_mark: bool
    suspects_bomb: bool
    sees_bomb: bool
    protected: bool
    copied: bool  # or, in a host on the way to another, whatever else was to be done there
    destroyed: bool
    task: int  # the Action that the job takes next
    task_pool: int  # its dice, after all penalties
    task_defense: int  # the dice expected against it
    actions_left: int  # this turn, the one in hand included; counted only under an alarm
    failures: int  # at the task in hand
    acted: bool  # this turn
    ransacked: bool  # this turn
    cleaned: bool  # this turn
    # Of the paydata
    looting: bool  # The job is done, and they stay for more.
    file: int  # its place in the host's list
    files_gone: int  # the set of those taken, destroyed or given up
    files_taken: int
    reckoning: int  # what they expect the Overwatch Score to be, in percent of convergence
    # Of the host
    patrolled: bool
    stays_alert: bool  # through a reboot
    alarmed: bool
    alarmed_turns: int
    spotted: bool
    converged: bool
    first_ic: int  # the place in the host's list of the first IC that runs, or NONE
    locking_ic: int  # the same, of the first that holds a link-lock
    faces_biofeedback: bool  # IC that would deal it to them is running.
    # Of the foe
    can_ignore: bool
    foe_is_done: bool  # It has hit, or has nothing left to do.
    dice_behind: int  # IC's attack less the decker's defence, or a wild foe's defence less their Data Spike
