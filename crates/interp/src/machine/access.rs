//! Loads, stores, and the intrinsics that copy, fill and compare memory.

use pebble_bits::Domain;
use pebble_ir::{Access, Flags, Instruction, Kind, Op, Space, Touch, Type};

use super::{Action, Cause, Circumstances, Machine, Sight};
use crate::memory::{Place, Shape, Written};
use crate::pointer::is_misaligned;
use crate::world::{Class, Recipe, Side, Subject};
use crate::{Lane, Value};

impl<D: Domain> Machine<'_, '_, D> {
    /// A load from a stack object outside its lifetime gives poison, and is not undefined behavior.
    pub(super) fn check_access(
        &mut self,
        pointer: &Value<D::Word>,
        bytes: &D::Word,
        align: u64,
        touch: Touch,
        space: Space,
        when: &D::Word,
    ) {
        let (d, lane) = (self.d, &pointer[0]);
        self.demand_if(pointer, when);
        // Apart, so that each is more likely to be one that the other function has too.
        for fault in [
            self.world.is_outside(&lane.based().object, &lane.bits, bytes, space),
            is_misaligned(d, &lane.bits, align),
        ] {
            self.undefined_if(d.and(when, &fault));
        }
        self.check_permission(lane, bytes, touch, when);
    }

    /// For an access that is inside its object.
    fn check_permission(
        &mut self,
        pointer: &Lane<D::Word>,
        bytes: &D::Word,
        touch: Touch,
        when: &D::Word,
    ) {
        let (d, object) = (self.d, &pointer.based().object);
        let is_gone = match touch {
            Touch::Write => d.or(
                &self.world.is_dead(&self.state.memory, object),
                &self.world.is_read_only(object),
            ),
            Touch::Read => d.and_not(
                &self.world.is_freed(&self.state.memory, object),
                &self.is_lasting(pointer, bytes),
            ),
        };
        let mut is_forbidden = self.is_forbidden(pointer, touch);
        if touch == Touch::Read && !d.is(&is_forbidden, false) {
            is_forbidden = d.and(&is_forbidden, &self.is_forbidden(pointer, Touch::Write));
        }
        [is_gone, is_forbidden].iter().for_each(|fault| self.undefined_if(d.and(when, fault)));
        self.check_aftermath(object, touch, when);
    }

    pub(super) fn is_lasting(&self, pointer: &Lane<D::Word>, bytes: &D::Word) -> D::Word {
        let (d, bytes) = (self.d, self.d.extend(bytes, 64, false));
        d.any(self.frame.lasting.iter().map(|(start, length)| {
            let length = d.number(64, *length as i64);
            let room = d.add(&d.sub(&length, &bytes), &d.number(64, 1));
            d.and(
                &d.ule(&bytes, &length),
                &self.world.is_among(&Place::of(pointer), &Place::of(start), &room),
            )
        }))
    }

    pub(super) fn touch(
        &mut self,
        pointer: &Lane<D::Word>,
        bytes: D::Word,
        touch: Touch,
        access: &Access,
        stored: Option<&Value<D::Word>>,
        when: &D::Word,
    ) {
        let place = Place::of(pointer);
        if self.world.flat.is_some() {
            return;
        }
        if let (Side::Source, Some(claim)) = (self.side, access.claims.first()) {
            self.doubt_if(when, || {
                Cause::NoModel(format!(
                    "the metadata `{}`",
                    claim.split(' ').next().unwrap_or_default()
                ))
            });
        }
        let contents = self.world.route(&self.state.memory, &place.object);
        // Others may write those bytes of a `noalias` parameter's object that the function leaves alone.
        let is_borrowed = |(id, start, writable): &(u32, D::Word, u64)| {
            let number = |word: &D::Word| self.d.known(word)?.to_u64();
            let end = || number(&self.d.sub(&place.address, start))?.checked_add(number(&bytes)?);
            contents.own.iter().any(|(own, _)| own == id)
                && (self.d.width(start) != self.d.width(&place.address)
                    || end().is_none_or(|end| end > *writable))
        };
        let is_write = touch == Touch::Write;
        let is_shared =
            contents.shared.is_some() || (is_write && self.frame.borrowed.iter().any(is_borrowed));
        let scopes = self.frame.function.instructions[self.frame.index].scopes.clone();
        let circumstances = (access.is_unordered
            || !access.claims.is_empty()
            || scopes.says_something())
        .then(|| Circumstances {
            count: self.state.count.clone(),
            contents,
            stored: stored.cloned(),
        });
        let touch = |at| super::Touch {
            at,
            place,
            bytes,
            is_write,
            is_shared,
            access: access.clone(),
            scopes,
            circumstances,
        };
        self.behavior.touches.extend(self.moment_if(when).map(touch));
    }

    /// Checks and records an access through the operand at `index`.
    fn approach(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
        index: usize,
        bytes: &D::Word,
        touch: Touch,
    ) -> Place<D::Word> {
        let (d, pointer, plain) = (self.d, &operands[index], Access::default());
        let (access, when) = (instruction.kind.access().unwrap_or(&plain), d.is_nonzero(bytes));
        let space = self
            .frame
            .function
            .type_of(&instruction.operands[index])
            .space()
            .expect("it is a pointer");
        if access.is_volatile && self.world.flat.is_none() {
            self.demand_if(pointer, &when);
            self.undefined_if(is_misaligned(d, &pointer[0].bits, access.align));
            // It may be meant for an address at which there is no object.
            let is_outside =
                self.world.is_outside(&pointer[0].based().object, &pointer[0].bits, bytes, space);
            self.check_permission(&pointer[0], bytes, touch, &d.and_not(&when, &is_outside));
            self.let_out(pointer, None);
        } else {
            self.check_access(pointer, bytes, access.align, touch, space, &when);
        }
        if matches!(instruction.kind, Kind::Load(_) | Kind::Store(_)) {
            // Even one of no bytes needs a proper pointer.
            self.demand_if(pointer, &d.not(&when));
        } else if touch == Touch::Read {
            self.check_block_read(&pointer[0], &when);
        }
        if access.is_tail {
            let is_on_stack =
                self.world.is_local(&pointer[0].based().object, |class| *class == Class::Stack);
            self.undefined_if(
                d.and_not(&d.and(&when, &is_on_stack), &d.bool(self.world.flat.is_some())),
            );
        }
        let stored = matches!(instruction.kind, Kind::Store(_)).then(|| &operands[0]);
        self.touch(&pointer[0], bytes.clone(), touch, access, stored, &when);
        let length = d.known(bytes).map_or(0, |bytes| bytes.low_word());
        for (offset, size, tag) in
            access.fields.iter().filter(|(offset, size, _)| offset + size <= length)
        {
            let (mut field, typed) =
                (pointer[0].clone(), Access { tag: Some(tag.clone()), ..Access::default() });
            field.scalar.bits = d.add(&field.bits, &d.like(&field.bits, *offset as i64));
            self.touch(&field, d.number(64, *size as i64), touch, &typed, None, &when);
        }
        Place::of(&pointer[0])
    }

    /// For an instruction that is no access, and yet may say what it does not overlap.
    pub(super) fn touch_for_scopes(&mut self, instruction: &Instruction, pointer: &Lane<D::Word>) {
        if instruction.scopes.says_something() {
            let (byte, always) = (self.d.number(64, 1), self.d.bool(true));
            self.touch(pointer, byte, Touch::Read, &Access::default(), None, &always);
        }
    }

    fn length(&mut self, value: &Value<D::Word>) -> D::Word {
        let (d, given) = (self.d, &value[0].bits);
        self.demand(value);
        let length = d.resize(given, 64, false);
        self.undefined_if(d.ne(&d.resize(&length, d.width(given), false), given));
        length
    }

    pub(super) fn access(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
    ) -> Value<D::Word> {
        let (d, function) = (self.d, self.frame.function);
        let size = |ty: &Type| d.number(64, ty.bytes() as i64);
        let is_event = instruction.kind.access().is_some_and(|access| access.is_volatile)
            && self.world.flat.is_none();
        // The functions of the C library give back their first operand.
        let mut held =
            if instruction.ty == Type::Void { Value::default() } else { operands[0].clone() };
        let mut sight = None;
        let (name, ty) = match &instruction.kind {
            Kind::Load(access) => {
                let place =
                    self.approach(instruction, operands, 0, &size(&instruction.ty), Touch::Read);
                held = self.world.load(
                    &self.state.memory,
                    &place,
                    &instruction.ty,
                    access.tag.as_ref(),
                );
                // A pointer that is read as a number may be made a pointer again, and a device sees what it gives.
                if instruction.ty.space().is_none() || is_event {
                    for id in self.world.private_among(&self.state.memory, &operands[0]) {
                        self.world.leak_held(&mut self.state.memory, id);
                    }
                }
                let is_poison = self.reads_unwritten(&operands[0][0]);
                if !d.is(&is_poison, false) {
                    held = self.world.choose(
                        &is_poison,
                        self.world.blank(&Shape::Typed(instruction.ty.clone()), true).into(),
                        held,
                    );
                }
                if !is_event {
                    return held;
                }
                ("load", &instruction.ty)
            }
            Kind::Store(access) => {
                let ty = function.type_of(&instruction.operands[0]);
                let place = self.approach(instruction, operands, 1, &size(ty), Touch::Write);
                self.let_out(&operands[0], None);
                self.world.store(
                    &mut self.state.memory,
                    &place,
                    ty,
                    operands[0].clone(),
                    access.tag.as_ref(),
                );
                ("store", ty)
            }
            Kind::Fill(access) => {
                let bytes = self.length(&operands[2]);
                let place = self.approach(instruction, operands, 0, &bytes, Touch::Write);
                let (given, byte) = (function.type_of(&instruction.operands[1]), Type::Int(8));
                let narrow = Recipe::Compute(
                    Kind::Op(Op::Trunc, Flags::new()),
                    [byte.clone(), given.clone()],
                );
                let what = Written::Fill {
                    byte: Some(if *given == byte {
                        operands[1].clone()
                    } else {
                        self.world.derive(narrow, &operands[1..2])
                    }),
                    bytes,
                };
                self.world.write(
                    &mut self.state.memory,
                    &place,
                    what,
                    Default::default(),
                    access.tag.as_ref(),
                );
                ("fill", &instruction.ty)
            }
            Kind::Copy { may_overlap, access } => {
                let bytes = self.length(&operands[2]);
                let [to, from] = [(0, Touch::Write), (1, Touch::Read)].map(|(index, touch)| {
                    self.approach(instruction, operands, index, &bytes, touch)
                });
                if !may_overlap {
                    let overlap = d.or(
                        &self.world.is_among(&to, &from, &bytes),
                        &self.world.is_among(&from, &to, &bytes),
                    );
                    self.undefined_if(
                        d.and(&overlap, &d.is_nonzero(&self.world.distance(&to, &from))),
                    );
                }
                if is_event {
                    self.leak(&operands[1]);
                    sight = Some(Sight {
                        memory: self.state.memory.clone(),
                        only: Some(vec![from.object.clone()]),
                    });
                }
                let gaps = access.gaps(d.known(&bytes).map_or(0, |bytes| bytes.low_word()));
                self.world.copy(&mut self.state.memory, &to, from, bytes);
                for gap in if self.world.flat.is_none() { gaps } else { Vec::new() } {
                    let what = Written::Fill {
                        byte: None,
                        bytes: d.number(64, (gap.end - gap.start) as i64),
                    };
                    self.world.write(
                        &mut self.state.memory,
                        &to.plus(d, gap.start),
                        what,
                        Default::default(),
                        None,
                    );
                }
                ("copy", &instruction.ty)
            }
            _ => unreachable!("it is no access"),
        };
        if !is_event {
            return held;
        }
        self.doubt_if(&d.bool(name == "copy"), || Cause::NoModel("a volatile copy".to_owned()));
        let number = self.count_event(Action::Volatile(name, ty.clone()), operands.to_vec(), sight);
        self.check_hidden_effects();
        if name == "load" {
            // It may give anything, but LLVM lets a plain load take its result.
            let is_new = self.world.ask(Subject::IsChanged, &number);
            self.doubt_if(&is_new, || {
                Cause::DependsOn("whether a volatile load gives what memory holds".to_owned())
            });
            let new = self.world.unknown(
                Subject::Result,
                Some([number, d.bool(false)]),
                ty,
                &self.state.memory.reach.clone(),
            );
            return self.world.choose(&is_new, new, held);
        }
        // LLVM allows for a volatile write that traps.
        let stops = self.world.ask(Subject::Stops, &number);
        self.stop_if(&stops);
        Value::default()
    }

    /// Of the result only the sign is specified, and of `bcmp` only whether it is zero.
    pub(super) fn compare_bytes(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
        bytes: u64,
        orders: bool,
        choice: Value<D::Word>,
    ) -> Value<D::Word> {
        let d = self.d;
        if bytes == 0 {
            return Lane::blank(d, &instruction.ty, false).into();
        }
        let [left, right] = [0, 1].map(|index| {
            let place = self.approach(
                instruction,
                operands,
                index,
                &d.number(64, bytes as i64),
                Touch::Read,
            );
            self.world.load(
                &self.state.memory,
                &place,
                &Type::with_lanes(Some(bytes as u32), 8),
                None,
            )
        });
        self.world.derive(Recipe::Compare { orders }, &[left, right, choice])
    }
}
