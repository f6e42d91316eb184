//! What a pattern cannot say, and the plugin's driver does if a table has `NAME : step`.

use enumset::{EnumSet, EnumSetType};

#[derive(EnumSetType, Debug)]
pub enum DriverStep {
    DeadCode,
    DeadBlock,
    DeadStore,
    DeadAlloca,
    ForwardLoad,
    FoldConstant,
    PickLanes,
    SamePhi,
    SameValue,
}

pub type DriverSteps = EnumSet<DriverStep>;

impl DriverStep {
    pub fn name(self) -> &'static str {
        match self {
            Self::DeadCode => "dead-code",
            Self::DeadBlock => "dead-block",
            Self::DeadStore => "dead-store",
            Self::DeadAlloca => "dead-alloca",
            Self::ForwardLoad => "forward-load",
            Self::FoldConstant => "fold-constant",
            Self::PickLanes => "pick-lanes",
            Self::SamePhi => "same-phi",
            Self::SameValue => "same-value",
        }
    }
}
