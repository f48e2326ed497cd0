//! bunraku-anim.
