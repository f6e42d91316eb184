//! Numbers the parts of a function: its instructions, then the exits of its blocks, then their entries, then its parameters.

use crate::{BlockId, Exit, Function, Operand};

impl Function {
    pub fn exit_site(&self, block: BlockId) -> usize {
        self.instructions.len() + block
    }

    pub fn entry_site(&self, block: BlockId) -> usize {
        self.exit_site(self.blocks.len() + block)
    }

    pub fn parameter_site(&self, parameter: usize) -> usize {
        self.entry_site(self.blocks.len() + parameter)
    }

    /// The instructions and exits, block after block.
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.iter().zip(self.instructions.len()..);
        blocks.flat_map(|(block, exit)| block.instructions.clone().chain([exit]))
    }

    pub fn exit_at(&self, site: usize) -> Option<&Exit> {
        Some(&self.blocks.get(site.checked_sub(self.instructions.len())?)?.exit)
    }

    /// Of an instruction or an exit.
    pub fn block_at(&self, site: usize) -> usize {
        site.checked_sub(self.instructions.len()).unwrap_or_else(|| self.block_of(site))
    }

    /// By instruction, the instructions and exits that use it.
    pub fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.instructions.len()];
        for site in self.sites() {
            self.operands_at(site)
                .iter()
                .filter_map(Operand::as_instruction)
                .for_each(|used| users[used].push(site));
        }
        users
    }

    pub fn operands_at(&self, site: usize) -> &[Operand] {
        match self.instructions.get(site) {
            Some(instruction) => &instruction.operands,
            None => self.exit_at(site).and_then(Exit::operand).map_or(&[], std::slice::from_ref),
        }
    }
}
